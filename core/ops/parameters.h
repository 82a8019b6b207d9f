#pragma once

#include "core/ops/attributes.h"

// Neutral parameters say what a node does, however its dialect spells that.
namespace gs {

/// An image is [batch, rows, columns, channels], or it has the channels right after the batch.
enum class ChannelOrder : std::uint8_t { Last, First };

/// A Window says how a filter slides along one axis.
struct Window {
    Dim size = 1;
    Dim stride = 1;
    Dim dilation = 1;
    Dim steps = 0;
    Dim paddingBefore = 0;
    Dim paddingAfter = 0;

    /// This is where a tap of the filter lands at a step. It may be in the padding.
    Dim position(Dim step, Dim tap) const { return step * stride - paddingBefore + tap * dilation; }
};

/// A Sliding is what a convolution or a pool says of its window, before it meets an image.
struct Sliding {
    Window rows;
    Window columns;
    /// Under VALID, the windows may bring paddings of their own.
    Padding padding = Padding::Valid;
};

/// These are the places of a filter's four axes. In a depthwise filter, all that follows the columns counts outputs.
struct FilterAxes {
    std::size_t outputs = 0;
    std::size_t rows = 0;
    std::size_t columns = 0;
    std::size_t inputs = 0;
};

struct MatrixProduct {
    bool transposesLeft = false;
    bool transposesRight = false;
};

/// A mask of a strided slice has one bit for each entry of the bounds.
struct SliceMask {
    std::int64_t bits = 0;

    bool has(std::size_t entry) const { return ((bits >> entry) & 1) != 0; }
};

struct SliceMasks {
    SliceMask begin, end, ellipsis, newAxis, shrink;
    /// If this is set, each end counts from its begin.
    bool hasRelativeEnds = false;
};

/// The result is `None` also for an operator that cannot have a fused activation.
inline Activation fusedActivationOf(const Node& node) {
    return find(node, attr::activation).value_or(Activation::None);
}

} // namespace gs
