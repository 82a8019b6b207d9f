#include "core/base/limits.h"
#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>

namespace gs {
namespace {

/// As Python slices a list. An absent end is the far one in the direction of the step.
Stride pythonSlice(Dim size, std::optional<Dim> begin, std::optional<Dim> end, Dim step) {
    if (step == 0)
        fail("it has a stride of 0");
    if (size == dynamicDim)
        return {0, step, dynamicDim};
    const Dim least = step > 0 ? 0 : -1;
    const Dim most = size + least;
    const auto place = [&](Dim index) { return std::clamp(index < 0 ? index + size : index, least, most); };
    const Dim first = begin ? place(*begin) : step > 0 ? least : most;
    const Dim last = end ? place(*end) : step > 0 ? most : least;
    const Dim distance = step > 0 ? last - first : first - last;
    return {first, step, std::max<Dim>((distance + std::abs(step) - 1) / std::abs(step), 0)};
}

Shape concatenated(std::initializer_list<std::span<const Dim>> parts) {
    Shape whole;
    for (const auto part : parts)
        whole.insert(whole.end(), part.begin(), part.end());
    return whole;
}

/// The block sizes of SPACE_TO_BATCH_ND and its inverse: one for each axis between the batch and the channels.
Ints blockShape(const Operation& op) {
    if (op.shape(0).size() != 3 && op.shape(0).size() != 4)
        fail("its input must have rank 3 or 4, but is {}", toString(op.type(0)));
    Ints block = op.integers(1, op.shape(0).size() - 2);
    for (const Dim size : block)
        atLeast(1, size, "a block size");
    for (const Dim margin : op.integers(2, 2 * block.size()))
        atLeast(0, margin, "a margin");
    return block;
}

} // namespace

Selection sliceSelection(const Operation& op) {
    const Shape& input = op.shape(0);
    const Ints begin = op.integers(1, input.size());
    const Ints sizes = op.integers(2, input.size());
    Selection selection;
    for (std::size_t axis = 0; axis < input.size(); ++axis) {
        Dim count = atLeast(-1, sizes[axis], "a size");
        atLeast(0, begin[axis], "a begin");
        if (input[axis] != dynamicDim) {
            const Dim rest = input[axis] - begin[axis];
            if (rest < std::max<Dim>(count, 0))
                fail("it reaches past the end of axis {} of {}", axis, toString(op.type(0)));
            count = count == -1 ? rest : count;
        }
        selection.strides.push_back({begin[axis], 1, count});
        selection.shape.push_back(count);
    }
    return selection;
}

Selection stridedSliceSelection(const Operation& op) {
    const Shape& input = op.shape(0);
    const Ints begin = op.integers(1);
    const Ints end = op.integers(2, begin.size());
    const Ints steps = op.integers(3, begin.size());
    if (begin.size() >= limits::rank)
        fail("it slices {} axes", begin.size());
    const auto isSet = [&](Key<std::int64_t> mask, std::size_t entry) { return ((op[mask] >> entry) & 1) != 0; };

    Selection selection;
    const auto takeWholeUpTo = [&](std::size_t axes) {
        while (selection.strides.size() < axes) {
            selection.shape.push_back(input[selection.strides.size()]);
            selection.strides.push_back({0, 1, selection.shape.back()});
        }
    };
    for (std::size_t entry = 0; entry < begin.size(); ++entry) {
        if (isSet(attr::ellipsisMask, entry)) {
            std::size_t axesAfter = 0;
            for (std::size_t later = entry + 1; later < begin.size(); ++later)
                axesAfter += isSet(attr::newAxisMask, later) ? 0 : 1;
            takeWholeUpTo(input.size() - std::min(axesAfter, input.size()));
        } else if (isSet(attr::newAxisMask, entry)) {
            selection.shape.push_back(1);
        } else {
            const Dim size = input[axisIn(std::ssize(selection.strides), input.size())];
            // Where it picks one element, TensorFlow heeds no other mask.
            const bool isIndex = isSet(attr::shrinkAxisMask, entry) && isTensorFlows(op.node().op);
            const auto first = isSet(attr::beginMask, entry) && !isIndex ? std::nullopt : std::optional(begin[entry]);
            const Dim stop = end[entry] + (op[attr::offset] ? begin[entry] : 0);
            Stride stride = pythonSlice(size, first, isSet(attr::endMask, entry) ? std::nullopt : std::optional(stop),
                                        steps[entry]);
            if (!isSet(attr::shrinkAxisMask, entry))
                selection.shape.push_back(stride.count);
            else if (size == dynamicDim || (stride.begin >= 0 && stride.begin < size))
                stride.count = 1;
            else
                fail("its index {} is outside a dimension of {}", begin[entry], size);
            selection.strides.push_back(stride);
        }
    }
    takeWholeUpTo(input.size());
    return selection;
}

namespace infer {

Types slice(const Operation& op) {
    return {{op.element(0), sliceSelection(op).shape}};
}

Types stridedSlice(const Operation& op) {
    return {{op.element(0), stridedSliceSelection(op).shape}};
}

Types gather(const Operation& op) {
    const std::span params(op.shape(0));
    const std::span indices(op.shape(1));
    const std::size_t axis = axisIn(axisOf(op), params.size());
    const Dim given = op[attr::batchDims];
    const auto batchDims = static_cast<std::size_t>(given < 0 ? given + std::ssize(indices) : given);
    if (batchDims > axis || batchDims > indices.size())
        fail("its batch_dims cannot be {}", given);
    for (std::size_t batch = 0; batch < batchDims; ++batch)
        unifyDims(params[batch], indices[batch], "a batch dimension");
    return {{op.element(0), concatenated({params.first(axis), indices.subspan(batchDims), params.subspan(axis + 1)})}};
}

Types gatherNd(const Operation& op) {
    const std::span params(op.shape(0));
    const std::span indices(op.shape(1));
    const Dim depth = indices[axisIn(-1, indices.size())];
    if (depth == dynamicDim)
        throw Undecided{};
    atLeast(depth, std::ssize(params), "the rank of its params");
    return {{op.element(0),
             concatenated({indices.first(indices.size() - 1), params.subspan(static_cast<std::size_t>(depth))})}};
}

Types spaceToBatch(const Operation& op) {
    Shape shape = op.shape(0);
    const Ints block = blockShape(op);
    const Ints paddings = op.integers(2);
    for (std::size_t axis = 0; axis < block.size(); ++axis)
        shape[axis + 1] = quotientOf(sumOf(shape[axis + 1], paddings[2 * axis] + paddings[2 * axis + 1]), block[axis]);
    shape[0] = productOf(shape[0], sizeOf(block));
    return {{op.element(0), shape}};
}

Types batchToSpace(const Operation& op) {
    Shape shape = op.shape(0);
    const Ints block = blockShape(op);
    const Ints crops = op.integers(2);
    for (std::size_t axis = 0; axis < block.size(); ++axis)
        if (Dim& size = shape[axis + 1]; size != dynamicDim)
            size = atLeast(0, size * block[axis] - crops[2 * axis] - crops[2 * axis + 1], "a cropped dimension");
    shape[0] = quotientOf(shape[0], sizeOf(block));
    return {{op.element(0), shape}};
}

Types depthToSpace(const Operation& op) {
    const Shape& input = op.shape(0, 4);
    const Dim block = atLeast(1, op[attr::blockSize], "the block size");
    return {{op.element(0), Shape{input[0], productOf(input[1], block), productOf(input[2], block),
                                  quotientOf(input[3], block * block)}}};
}

Types spaceToDepth(const Operation& op) {
    const Shape& input = op.shape(0, 4);
    const Dim block = atLeast(1, op[attr::blockSize], "the block size");
    return {{op.element(0), Shape{input[0], quotientOf(input[1], block), quotientOf(input[2], block),
                                  productOf(input[3], block * block)}}};
}

} // namespace infer
} // namespace gs
