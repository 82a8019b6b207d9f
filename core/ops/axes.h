#pragma once

#include "core/ops/infer/operation.h"

// An operator passes an axis on if it treats each index along it by itself, as a convolution does with the batch.
namespace gs {

/// An AxisQuestion asks what becomes of one axis of an operand. The ranks of the operands must be known.
struct AxisQuestion {
    Slot operand;
    std::size_t axis = 0;
    std::size_t resultRank = 0;
};

/// This tells whether `resultAxisOf` knows the operator. It leaves out those that reshape, or run graphs.
bool hasAxisRule(const Node& node);

/// The result is the axis that the asked one becomes. There is none if the operator works across it, or drops it.
/// A slice counts as passing an axis on, whatever part of it is taken.
std::optional<std::size_t> resultAxisOf(const Operation& op, AxisQuestion question);

/// This tells whether the operator repeats an operand along any axis where that has the size 1.
bool broadcastsOperands(const Node& node);

/// This is the axis of a recurrent layer's input that counts the sequences.
std::size_t batchAxisOfSequence(const Operation& op);

} // namespace gs
