#pragma once

#include "core/ops/infer/operation.h"

// Index arithmetic that inference and kernels must agree on.

namespace gs {

/// How a filter slides along one axis.
struct Window {
    Dim size = 1;
    Dim stride = 1;
    Dim dilation = 1;
    Dim steps = 0;
    Dim paddingBefore = 0;
    Dim paddingAfter = 0;

    /// Where a tap of the filter lands at a step. It may be in the padding.
    Dim position(Dim step, Dim tap) const { return step * stride - paddingBefore + tap * dilation; }
};

/// The window with its steps and its padding. Under VALID, it keeps any padding that it has.
Window slide(Dim extent, Window window, Padding padding);

struct Window2D {
    Window rows;
    Window columns;
};

/// For a convolution or a pool over the rows and columns of `image`, which is [batch, rows, columns, channels].
Window2D windowOf(const Operation& op, const Shape& image, Dim filterRows, Dim filterColumns);
Window2D poolWindowOf(const Operation& op, const Shape& image);

/// The elements that a slice takes from one axis.
struct Stride {
    Dim begin = 0;
    Dim step = 1;
    Dim count = 0;
};

struct Selection {
    /// One for each axis of the input.
    std::vector<Stride> strides;
    Shape shape;
};

Selection sliceSelection(const Operation& op);
Selection stridedSliceSelection(const Operation& op);

/// TensorFlow gives the axis as a last operand, and TFLite as an attribute.
std::size_t joinedCount(const Operation& op);
std::int64_t axisOf(const Operation& op);

/// The shape that a RESHAPE asks for, in which one dimension may be -1.
Shape reshapeTarget(const Operation& op);

} // namespace gs
