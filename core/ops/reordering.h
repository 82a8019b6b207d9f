#pragma once

#include "core/ops/permutation.h"

namespace gs {

/// A Reordering is how an operator does the same work on tensors whose axes are in another order.
struct Reordering {
    /// An operand that is broadcast counts as having the rank of the result.
    Permutation dataOrder;
    Permutation resultOrder;
    /// These operands hold axes, sizes or bounds, and get these values.
    std::map<Slot, Ints> geometry;
    /// These attributes get new values.
    std::vector<std::pair<Key<std::int64_t>, std::int64_t>> attributes;
};

/// These operands have axes that line up with those of the result. Weights and geometry are not among them.
std::vector<Slot> dataSlotsOf(const Node& node);

/// The order of one side is given, and that of the other follows.
enum class GivenSide : bool { Data, Result };

/// The error says what ties the operator to the order that it has.
Result<Reordering> reorderAxes(const Operation& op, std::size_t resultRank, GivenSide side, const Permutation& order);

} // namespace gs
