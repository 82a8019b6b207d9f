#pragma once

#include "core/edit/editor.h"

// These functions rewrite the operands that hold sizes, such as the target of a Reshape.
namespace gs::edit {

/// A Size is a number, plus a multiple of one dimension of a tensor. That dimension is read when the model runs.
struct Size {
    Dim number = 0;
    Dim factor = 0;
    std::size_t axis = 0;
};

/// An empty entry stays as it is.
using Sizes = std::vector<std::optional<Size>>;

Sizes sizesOf(const Shape& shape);

/// This makes the operand a constant where it can, and adds operators that compute it where it cannot. The factors
/// refer to `measured`.
void setSizes(Editor& editor, Socket socket, const Sizes& sizes, ValueId measured = {});

/// This is `setSizes` for a Reshape, which may have had its target in an attribute.
void setReshapeTarget(Editor& editor, NodeId reshape, const Sizes& sizes);

/// The slice will take all of that axis, whatever its size.
void sliceToEnd(Editor& editor, NodeId slice, std::size_t entry);

/// The new operator runs just before `reader`. The result is the tensor that it gives.
ValueId addOperator(Editor& editor, NodeId reader, Op op, std::vector<ValueId> operands, Value result);
ValueId addIntegers(Editor& editor, NodeId reader, const Ints& numbers, ElementType element = ElementType::Int32);

} // namespace gs::edit
