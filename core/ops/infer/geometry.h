#pragma once

#include "core/ops/dialect.h"

// Inference and kernels must agree on this index arithmetic, so they share it.
namespace gs {

Shape joinedShapes(std::initializer_list<std::span<const Dim>> parts);

/// The result has its steps and its padding. Under VALID, a window keeps any padding that it has.
Window slide(Dim extent, Window window, Padding padding);

struct Window2D {
    Window rows;
    Window columns;
};

// In these two, `image` is [batch, rows, columns, channels].
Window2D convolutionWindowOf(const Operation& op, const Shape& image);
Window2D poolWindowOf(const Operation& op, const Shape& image);

/// A Stride is the elements that a slice takes from one axis.
struct Stride {
    Dim begin = 0;
    Dim step = 1;
    Dim count = 0;
};

/// This slices as Python slices a list. An absent end is the far one in the direction of the step.
Stride pythonSlice(Dim size, std::optional<Dim> begin, std::optional<Dim> end, Dim step);

struct Selection {
    /// There is one stride for each axis of the input.
    std::vector<Stride> strides;
    Shape shape;
};

/// A SliceLayout is what a slice does with each axis of its input, whatever its bounds are.
struct SliceLayout {
    struct Axis {
        /// This entry of the bounds is for the axis. Without one, the axis is taken whole.
        std::optional<std::size_t> entry;
        /// The result has no axis for one that is indexed.
        std::optional<std::size_t> resultAxis;
    };

    std::vector<Axis> axes;
    std::size_t resultRank = 0;
};

SliceLayout sliceLayoutOf(const Operation& op);
Selection sliceSelection(const Operation& op);
Selection stridedSliceSelection(const Operation& op);
/// This counts the input's axes that the entries behind an ellipsis slice.
std::size_t axesAfterEllipsis(const SliceMasks& masks, std::size_t ellipsis, std::size_t entryCount);

/// These are the sizes that a Shape gives.
Shape measuredSizesOf(const Operation& op);

/// This counts the tensors that a Concatenation or a Pack joins, which leaves out an operand for the axis.
std::size_t joinedCount(const Operation& op);
/// This is the one axis that the operator works along, whether an attribute or an operand holds it.
std::int64_t axisOf(const Operation& op);

} // namespace gs
