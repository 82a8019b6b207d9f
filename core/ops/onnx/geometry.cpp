// The axes, bounds and margins of ONNX's operators that move or reduce data.
#include "core/ops/onnx/geometry.h"

#include "core/base/words.h"
#include "core/ir/elements.h"

#include <algorithm>
#include <numeric>

namespace gs::onnx {
namespace {

/// Softmax and its like went over all axes from theirs on before this operator set.
constexpr std::int32_t firstOpsetWithOneAxis = 13;

Ints axesFrom(std::size_t first, std::size_t rank) {
    Ints axes(std::max(rank, first) - first);
    std::iota(axes.begin(), axes.end(), static_cast<Dim>(first));
    return axes;
}

Ints fromTheFront(Ints axes, std::size_t rank) {
    for (Dim& axis : axes)
        axis = static_cast<Dim>(axisIn(axis, rank));
    return axes;
}

Ints inRisingOrder(const Ints& axes, std::size_t rank) {
    const Ints plain = fromTheFront(axes, rank);
    const std::set<Dim> distinct(plain.begin(), plain.end());
    return {distinct.begin(), distinct.end()};
}

Ints boundsIn(const Operation& op, Slot operand, Key<Ints> attribute, std::size_t count) {
    Ints bounds = op.has(operand) ? op.bounds(operand) : op[attribute];
    if (bounds.size() != count)
        fail("its {} must hold {}, but holds {}", attribute.name, formatCount(count, "number"), bounds.size());
    std::ranges::transform(bounds, bounds.begin(), saturateIndex);
    return bounds;
}

/// The index lies outside an axis of that size, which is not empty.
Dim indexInside(Dim index, Dim size, PadMode mode) {
    if (mode == PadMode::Edge || size == 1)
        return std::clamp<Dim>(index, 0, size - 1);
    const Dim period = mode == PadMode::Wrap ? size : 2 * size - 2;
    const Dim phase = (index % period + period) % period;
    return phase < size ? phase : period - phase;
}

} // namespace

Ints listIn(const Operation& op, Slot operand, Key<Ints> attribute) {
    return op.has(operand) ? op.integers(operand) : op[attribute];
}

Ints workingAxesOf(const Operation& op) {
    const Node& node = op.node();
    const std::size_t rank = op.shape(unary::input).size();
    switch (node.op) {
    case Op::OnnxGlobalAveragePool:
    case Op::OnnxGlobalMaxPool:
    case Op::OnnxInstanceNormalization: return axesFrom(firstImageAxis, rank);
    case Op::OnnxLayerNormalization:
    case Op::OnnxRMSNormalization: return axesFrom(axisIn(op[attr::axis], rank), rank);
    case Op::OnnxSoftmax:
    case Op::OnnxLogSoftmax:
        if (opsetOf(node) < firstOpsetWithOneAxis)
            return axesFrom(axisIn(find(node, attr::axis).value_or(1), rank), rank);
        return inRisingOrder({find(node, attr::axis).value_or(-1)}, rank);
    default: break;
    }
    if (const std::optional<std::int64_t> axis = find(node, attr::axis))
        return inRisingOrder({*axis}, rank);
    const Ints axes = listIn(op, reduce::axes, key::axes);
    return axes.empty() && !op[key::noAxesMeansNone] ? axesFrom(0, rank) : inRisingOrder(axes, rank);
}

Shape keptShapeOf(const Operation& op) {
    Shape shape = op.shape(unary::input);
    for (const Dim axis : workingAxesOf(op))
        shape[axis] = 1;
    return shape;
}

Ints unitAxesOf(const Operation& op) {
    const Shape& shape = op.shape(unary::input);
    Ints axes = listIn(op, reduce::axes, key::axes);
    if (op.node().op == Op::OnnxUnsqueeze) {
        Ints added = inRisingOrder(axes, shape.size() + axes.size());
        if (added.size() != axes.size())
            fail("it names an axis twice");
        return added;
    }
    if (!axes.empty())
        return inRisingOrder(axes, shape.size());
    if (!isStatic(shape))
        failNotKnownYet();
    std::ranges::copy_if(axesFrom(0, shape.size()), std::back_inserter(axes),
                         [&](Dim axis) { return shape[axis] == 1; });
    return axes;
}

Permutation orderOf(const Operation& transpose) {
    Permutation order = transpose[key::permutation];
    if (order.empty()) {
        order = identityOfRank(transpose.shape(unary::input).size());
        std::ranges::reverse(order);
    }
    if (inRisingOrder(order, order.size()).size() != order.size())
        fail("its permutation has an axis twice");
    return fromTheFront(order, order.size());
}

Ints partSizesOf(const Operation& split) {
    const Shape& shape = split.shape(unary::input);
    const Dim whole = shape[axisIn(split[attr::axis], shape.size())];
    const Dim count = atLeast(1, std::ssize(split.node().results), "the number of its results");
    Ints sizes = listIn(split, splitV::sizes, key::split);
    if (sizes.empty() && whole == dynamicDim)
        return Ints(split.node().results.size(), dynamicDim);
    if (sizes.empty()) {
        // The last part is the smaller one.
        sizes.assign(split.node().results.size(), (whole + count - 1) / count);
        sizes.back() = whole - sizes.back() * (count - 1);
    }
    unifyDims(std::ssize(sizes), count, "the number of parts");
    for (const Dim size : sizes)
        atLeast(0, size, "a part's size");
    unifyDims(std::accumulate(sizes.begin(), sizes.end(), Dim{0}), whole, "the size of the split axis");
    return sizes;
}

/// It may be given as a float.
Dim depthOf(const Operation& oneHot) {
    unifyDims(sizeOf(oneHot.shape(slot::depth)), 1, "the number of its depths");
    const Bytes& data = oneHot.data(slot::depth);
    const ElementType element = oneHot.element(slot::depth);
    const double depth = holdsNumbers(element) ? toDouble(numberAt(element, data, 0)) : 0;
    if (!(depth >= 1 && depth <= std::numeric_limits<std::int32_t>::max()))
        fail("its depth is {}", depth);
    return static_cast<Dim>(depth);
}

Ints slicedAxesOf(const Operation& op) {
    const std::size_t rank = op.shape(unary::input).size();
    Ints axes = listIn(op, slot::slicedAxes, key::axes);
    if (axes.empty()) {
        const Dim count = op.has(slot::starts) ? sizeOf(op.shape(slot::starts)) : std::ssize(op[key::starts]);
        if (count == dynamicDim)
            failNotKnownYet();
        atLeast(count, static_cast<Dim>(rank), "the rank of its input");
        axes = axesFrom(0, static_cast<std::size_t>(count));
    }
    if (inRisingOrder(axes, rank).size() != axes.size())
        fail("it names an axis twice");
    return fromTheFront(axes, rank);
}

Ints sliceStepsOf(const Operation& op) {
    const std::size_t count = slicedAxesOf(op).size();
    return op.has(slot::steps) ? boundsIn(op, slot::steps, Key<Ints>{"steps"}, count) : Ints(count, 1);
}

std::vector<Stride> stridesOfSlice(const Operation& op) {
    const Shape& shape = op.shape(unary::input);
    const Ints axes = slicedAxesOf(op);
    const Ints starts = boundsIn(op, slot::starts, key::starts, axes.size());
    const Ints ends = boundsIn(op, slot::ends, key::ends, axes.size());
    const Ints steps = sliceStepsOf(op);
    std::vector<Stride> strides(shape.size());
    std::ranges::transform(shape, strides.begin(), [](Dim size) { return Stride{0, 1, size}; });
    for (std::size_t entry = 0; entry < axes.size(); ++entry) {
        const Dim size = shape[axes[entry]];
        // Unlike in Python, a start before the axis is its first element, also when going back.
        strides[axes[entry]] = pythonSlice(size, std::max(starts[entry], -size), ends[entry], steps[entry]);
    }
    return strides;
}

std::vector<Margin> marginsOf(const Operation& pad) {
    const std::size_t rank = pad.shape(pad::input).size();
    const Ints axes =
        pad.has(slot::paddedAxes) ? fromTheFront(pad.integers(slot::paddedAxes), rank) : axesFrom(0, rank);
    const Ints pads = listIn(pad, pad::paddings, key::pads);
    if (pads.size() != 2 * axes.size())
        fail("its pads must hold {}, but hold {}", formatCount(2 * axes.size(), "number"), pads.size());
    std::vector<Margin> margins(rank);
    for (std::size_t entry = 0; entry < axes.size(); ++entry)
        margins[axes[entry]] = {pads[entry], pads[axes.size() + entry]};
    return margins;
}

Ints paddedIndices(Dim size, Margin margin, PadMode mode) {
    const Dim first = mode == PadMode::Constant ? 0 : std::max<Dim>(-margin.before, 0);
    const Dim kept = mode == PadMode::Constant ? size : size - first - std::max<Dim>(-margin.after, 0);
    Ints indices;
    for (Dim index = -margin.before - first; index < size + margin.after - first; ++index) {
        if (index >= 0 && index < kept)
            indices.push_back(first + index);
        else if (mode == PadMode::Constant)
            indices.push_back(-1);
        else
            indices.push_back(first + indexInside(index, atLeast(1, kept, "a dimension that it copies from"), mode));
    }
    return indices;
}

Regrouping regroupingOf(const Operation& op) {
    const Shape& image = op.shape(unary::input, 4);
    const Dim block = atLeast(1, op[key::blockSize], "its blocksize");
    if (op.node().op == Op::OnnxSpaceToDepth)
        return {{image[0], image[1], quotientOf(image[2], block), block, quotientOf(image[3], block), block},
                {0, 3, 5, 1, 2, 4}};
    const Dim channels = quotientOf(image[1], block * block);
    if (op[key::blockOrder] == BlockOrder::DepthLast)
        return {{image[0], block, block, channels, image[2], image[3]}, {0, 3, 4, 1, 5, 2}};
    return {{image[0], channels, block, block, image[2], image[3]}, {0, 1, 4, 2, 5, 3}};
}

} // namespace gs::onnx
