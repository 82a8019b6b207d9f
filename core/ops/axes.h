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

/// An AxisSpelling says where a node has written down what it does along which axis.
enum class AxisSpelling : std::uint8_t {
    /// The operator expects each axis in one place.
    Fixed,
    /// The operator treats all axes alike, and names none.
    Unspoken,
    /// An operand or the attribute `axis` names the axes that it works along.
    Named,
    /// Its sizes or bounds have one row for each axis.
    Rows,
    /// Its bounds have one entry for each axis, and masks with one bit for each.
    Masked,
    /// It works along the last axis, and treats all others alike.
    Last,
    /// It has one size for the rows of an image and one for the columns.
    Image,
};

using ResultAxis = std::optional<std::size_t>;

/// An AxisRow is all that is known of how an operator treats its axes.
struct AxisRow {
    ResultAxis (*rule)(const Operation&, AxisQuestion) = nullptr;
    AxisSpelling spelling = AxisSpelling::Fixed;
};

AxisSpelling axisSpellingOf(const Node& node);

/// This tells whether the operator repeats an operand along any axis where that has the size 1.
bool broadcastsOperands(const Node& node);

/// This is the axis of a recurrent layer's input that counts the sequences.
std::size_t batchAxisOfSequence(const Operation& op);

} // namespace gs
