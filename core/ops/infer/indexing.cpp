#include "core/base/limits.h"
#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>

namespace gs {
namespace {

struct SliceBounds {
    Dim begin, end, step;
};

Stride strideOfEntry(const SliceMasks& masks, std::size_t entry, Dim size, SliceBounds bounds) {
    const std::optional<Dim> begin = masks.begin.has(entry) ? std::nullopt : std::optional(bounds.begin);
    // A relative end counts from the begin after that is masked and wrapped.
    const Dim origin = masks.hasRelativeEnds ? pythonSlice(size, begin, std::nullopt, bounds.step).begin : 0;
    const std::optional<Dim> end = masks.end.has(entry) ? std::nullopt : std::optional(origin + bounds.end);
    Stride stride = pythonSlice(size, begin, end, bounds.step);
    if (!masks.shrink.has(entry))
        return stride;
    if (size != dynamicDim && (stride.begin < 0 || stride.begin >= size))
        fail("its index {} is outside a dimension of {}", bounds.begin, size);
    stride.count = 1;
    return stride;
}

/// The block sizes of SPACE_TO_BATCH_ND and its inverse: one for each axis between the batch and the channels.
Ints blockShape(const Operation& op) {
    if (op.shape(blocks::input).size() != 3 && op.shape(blocks::input).size() != 4)
        fail("its input must have rank 3 or 4, but is {}", toString(op.type(blocks::input)));
    Ints block = op.integers(blocks::shape, op.shape(blocks::input).size() - 2);
    for (const Dim size : block)
        atLeast(1, size, "a block size");
    for (const Dim margin : op.integers(blocks::margins, 2 * block.size()))
        atLeast(0, margin, "a margin");
    return block;
}

} // namespace

Stride pythonSlice(Dim size, std::optional<Dim> begin, std::optional<Dim> end, Dim step) {
    if (step == 0)
        fail("it has a stride of 0");
    if (size == dynamicDim)
        return {0, step, dynamicDim};
    const bool isForward = step > 0;
    const Dim least = isForward ? 0 : -1;
    const Dim most = size + least;
    const auto placeOf = [&](std::optional<Dim> index, Dim farEnd) {
        if (!index)
            return farEnd;
        return std::clamp(*index < 0 ? *index + size : *index, least, most);
    };
    const Dim first = placeOf(begin, isForward ? least : most);
    const Dim last = placeOf(end, isForward ? most : least);
    const Dim distance = isForward ? last - first : first - last;
    return {first, step, std::max<Dim>((distance + std::abs(step) - 1) / std::abs(step), 0)};
}

Selection sliceSelection(const Operation& op) {
    const Shape& input = op.shape(slice::input);
    const Ints begin = op.integers(slice::begin, input.size());
    const Ints sizes = op.integers(slice::size, input.size());
    Selection selection;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        Dim count = atLeast(-1, sizes[axis], "a size");
        atLeast(0, begin[axis], "a begin");
        if (input[axis] != dynamicDim) {
            const Dim rest = input[axis] - begin[axis];
            if (rest < std::max<Dim>(count, 0))
                fail("it reaches past the end of axis {} of {}", axis, toString(op.type(slice::input)));
            count = count == -1 ? rest : count;
        }
        selection.strides.push_back({begin[axis], 1, count});
        selection.shape.push_back(count);
    }
    return selection;
}

std::size_t axesAfterEllipsis(const SliceMasks& masks, std::size_t ellipsis, std::size_t entryCount) {
    std::size_t axes = 0;
    for (std::size_t later = ellipsis + 1; later < entryCount; ++later)
        if (!masks.newAxis.has(later))
            ++axes;
    return axes;
}

SliceLayout sliceLayoutOf(const Operation& op) {
    const std::size_t rank = op.shape(slice::input).size();
    const Dim entries = sizeOf(op.shape(slice::begin));
    if (entries == dynamicDim)
        failNotKnownYet();
    if (std::cmp_greater_equal(entries, limits::rank))
        fail("it slices {} axes", entries);
    const auto entryCount = static_cast<std::size_t>(entries);
    const SliceMasks masks = op.actsAs(Op::StridedSlice) ? op.dialect().sliceMasks(op.node()) : SliceMasks();

    SliceLayout layout;
    const auto takeWholeUpTo = [&](std::size_t axes) {
        while (layout.axes.size() < axes)
            layout.axes.push_back({std::nullopt, layout.resultRank++});
    };
    for (std::size_t entry = 0; entry < entryCount; ++entry) {
        if (masks.ellipsis.has(entry)) {
            takeWholeUpTo(rank - std::min(axesAfterEllipsis(masks, entry, entryCount), rank));
        } else if (masks.newAxis.has(entry)) {
            ++layout.resultRank;
        } else {
            axisIn(std::ssize(layout.axes), rank);
            layout.axes.push_back({entry, std::nullopt});
            if (!masks.shrink.has(entry))
                layout.axes.back().resultAxis = layout.resultRank++;
        }
    }
    takeWholeUpTo(rank);
    return layout;
}

Selection stridedSliceSelection(const Operation& op) {
    const Shape& input = op.shape(stridedSlice::input);
    const Ints begin = op.integers(stridedSlice::begin);
    const Ints end = op.integers(stridedSlice::end, begin.size());
    const Ints steps = op.integers(stridedSlice::strides, begin.size());
    const SliceMasks masks = op.dialect().sliceMasks(op.node());
    const SliceLayout layout = sliceLayoutOf(op);

    Selection selection{.shape = Shape(layout.resultRank, 1)};
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        const auto [entry, resultAxis] = layout.axes[axis];
        const Stride stride =
            entry ? strideOfEntry(masks, *entry, input[axis], {begin[*entry], end[*entry], steps[*entry]})
                  : Stride{0, 1, input[axis]};
        selection.strides.push_back(stride);
        if (resultAxis)
            selection.shape[*resultAxis] = stride.count;
    }
    return selection;
}

namespace infer {

Types slice(const Operation& op) {
    return {{op.element(unary::input), sliceSelection(op).shape}};
}

Types stridedSlice(const Operation& op) {
    return {{op.element(unary::input), stridedSliceSelection(op).shape}};
}

Types gather(const Operation& op) {
    const std::span params(op.shape(gather::input));
    const std::span indices(op.shape(gather::indices));
    const std::size_t axis = axisIn(axisOf(op), params.size());
    const Dim given = op[attr::batchDims];
    const auto batchDims = static_cast<std::size_t>(given < 0 ? given + std::ssize(indices) : given);
    if (batchDims > axis || batchDims > indices.size())
        fail("its batch_dims cannot be {}", given);
    for (std::size_t batch = 0; batch < batchDims; ++batch)
        unifyDims(params[batch], indices[batch], "a batch dimension");
    return {{op.element(gather::input),
             joinedShapes({params.first(axis), indices.subspan(batchDims), params.subspan(axis + 1)})}};
}

Types gatherNd(const Operation& op) {
    const std::span params(op.shape(gather::input));
    const std::span indices(op.shape(gather::indices));
    const Dim depth = indices[axisIn(-1, indices.size())];
    if (depth == dynamicDim)
        failNotKnownYet();
    atLeast(depth, std::ssize(params), "the rank of its params");
    return {{op.element(gather::input),
             joinedShapes({indices.first(indices.size() - 1), params.subspan(static_cast<std::size_t>(depth))})}};
}

Types spaceToBatch(const Operation& op) {
    Shape shape = op.shape(blocks::input);
    const Ints block = blockShape(op);
    const Ints paddings = op.integers(blocks::margins);
    for (std::size_t axis = 0; axis < block.size(); ++axis)
        shape[axis + 1] = quotientOf(sumOf(shape[axis + 1], paddings[2 * axis] + paddings[2 * axis + 1]), block[axis]);
    shape[0] = productOf(shape[0], sizeOf(block));
    return {{op.element(blocks::input), shape}};
}

Types batchToSpace(const Operation& op) {
    Shape shape = op.shape(blocks::input);
    const Ints block = blockShape(op);
    const Ints crops = op.integers(blocks::margins);
    for (std::size_t axis = 0; axis < block.size(); ++axis)
        if (Dim& size = shape[axis + 1]; size != dynamicDim)
            size = atLeast(0, size * block[axis] - crops[2 * axis] - crops[2 * axis + 1], "a cropped dimension");
    shape[0] = quotientOf(shape[0], sizeOf(block));
    return {{op.element(blocks::input), shape}};
}

Types depthToSpace(const Operation& op) {
    const Shape& input = op.shape(unary::input, 4);
    const Dim block = atLeast(1, op[attr::blockSize], "the block size");
    return {{op.element(unary::input), Shape{input[0], productOf(input[1], block), productOf(input[2], block),
                                             quotientOf(input[3], block * block)}}};
}

Types spaceToDepth(const Operation& op) {
    const Shape& input = op.shape(unary::input, 4);
    const Dim block = atLeast(1, op[attr::blockSize], "the block size");
    return {{op.element(unary::input), Shape{input[0], quotientOf(input[1], block), quotientOf(input[2], block),
                                             productOf(input[3], block * block)}}};
}

} // namespace infer
} // namespace gs
