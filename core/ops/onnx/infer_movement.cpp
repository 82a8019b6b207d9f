#include "core/base/limits.h"
#include "core/ops/onnx/geometry.h"
#include "core/ops/onnx/inference.h"

#include <algorithm>

namespace gs::infer::onnx {

using namespace gs::onnx;

namespace {

Types movedInto(const Operation& op, Shape shape) {
    return {{op.element(unary::input), std::move(shape)}};
}

/// If the operand's sizes are computed while the model runs, only their number is known.
Shape sizesIn(const Operation& op, Slot operand) {
    if (const std::optional<Ints> sizes = ifKnown([&] { return op.integers(operand); })) {
        for (const Dim size : *sizes)
            atLeast(0, size, "a dimension");
        return *sizes;
    }
    const Dim rank = sizeOf(op.shape(operand));
    if (rank == dynamicDim || std::cmp_greater(rank, limits::rank))
        failNotKnownYet();
    return Shape(static_cast<std::size_t>(rank), dynamicDim);
}

/// The indices of a GatherND or a ScatterND pick blocks of this shape, of which there are as many as they have rows.
Shape pickedShapeOf(const Operation& op, Dim batchAxes) {
    const std::span data(op.shape(gather::input));
    const std::span indices(op.shape(gather::indices));
    const Dim depth = indices[axisIn(-1, indices.size())];
    if (depth == dynamicDim)
        failNotKnownYet();
    atLeast(atLeast(0, batchAxes, "its batch_dims") + 1, std::ssize(indices), "the rank of its indices");
    atLeast(batchAxes + depth, std::ssize(data), "the rank of its input");
    for (Dim axis = 0; axis < batchAxes; ++axis)
        unifyDims(data[axis], indices[axis], "a batch dimension");
    return joinedShapes({indices.first(indices.size() - 1), data.subspan(batchAxes + depth)});
}

} // namespace

Types constantOfShape(const Operation& op) {
    if (op.has(fill::value))
        unifyDims(sizeOf(op.shape(fill::value)), 1, "the size of its value");
    const ElementType element = op.has(fill::value) ? op.element(fill::value) : ElementType::Float32;
    return {{element, ifKnown([&] { return sizesIn(op, fill::shape); })}};
}

Types reshape(const Operation& op) {
    const std::optional<Ints> spelled = ifKnown([&] { return op.integers(reshape::shape); });
    if (!spelled)
        return movedInto(op, sizesIn(op, reshape::shape));
    if (std::ranges::count(*spelled, dynamicDim) > 1 || std::ranges::any_of(*spelled, [](Dim dim) { return dim < -1; }))
        fail("it cannot give the shape {}", toString(*spelled));
    const auto copies = [&](std::size_t axis) { return (*spelled)[axis] == 0 && !op[key::allowsZero]; };
    Shape target = op.dialect().reshapeTarget(op);

    // A size that is copied cancels out, even if it is dynamic.
    Shape given = op.type(reshape::input).shape.value_or(Shape{dynamicDim});
    Shape asked = target;
    for (std::size_t axis = 0; axis < asked.size(); ++axis) {
        if (copies(axis) && asked[axis] == dynamicDim)
            given[axis] = 1;
        asked[axis] = asked[axis] == dynamicDim ? 1 : asked[axis];
    }
    if (const auto open = std::ranges::find(*spelled, dynamicDim); open != spelled->end())
        target[open - spelled->begin()] = quotientOf(sizeOf(given), sizeOf(asked));
    else if (sizeOf(given) != dynamicDim && sizeOf(given) != sizeOf(asked))
        fail("{} has too {} elements for the shape {}", toString(op.type(reshape::input)),
             sizeOf(given) < sizeOf(asked) ? "few" : "many", toString(target));
    return movedInto(op, target);
}

Types flatten(const Operation& op) {
    if (!op.type(unary::input).shape)
        return movedInto(op, Shape(2, dynamicDim));
    const std::span shape(op.shape(unary::input));
    const std::size_t axis = op[attr::axis] == std::ssize(shape) ? shape.size() : axisIn(op[attr::axis], shape.size());
    return movedInto(op, {sizeOf(shape.first(axis)), sizeOf(shape.subspan(axis))});
}

Types squeeze(const Operation& op) {
    Shape shape = op.shape(unary::input);
    const Ints axes = unitAxesOf(op);
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
        unifyDims(shape[*axis], 1, "a squeezed dimension");
        shape.erase(shape.begin() + *axis);
    }
    return movedInto(op, shape);
}

Types unsqueeze(const Operation& op) {
    Shape shape = op.shape(unary::input);
    for (const Dim axis : unitAxesOf(op))
        shape.insert(shape.begin() + axis, 1);
    return movedInto(op, shape);
}

Types transpose(const Operation& op) {
    const Permutation order = orderOf(op);
    const bool hasRank = op.type(unary::input).shape.has_value();
    return movedInto(op,
                     hasRank ? permuted(op.shape(unary::input, order.size()), order) : Shape(order.size(), dynamicDim));
}

Types split(const Operation& op) {
    Shape shape = op.shape(unary::input);
    Dim& cut = shape[axisIn(op[attr::axis], shape.size())];
    Types parts;
    for (const Dim size :
         ifKnown([&] { return partSizesOf(op); }).value_or(Ints(op.node().results.size(), dynamicDim))) {
        cut = size;
        parts.push_back({op.element(unary::input), shape});
    }
    return parts;
}

Types slice(const Operation& op) {
    Shape shape = op.shape(unary::input);
    if (const auto strides = ifKnown([&] { return stridesOfSlice(op); })) {
        std::ranges::transform(*strides, shape.begin(), &Stride::count);
        return movedInto(op, shape);
    }
    for (const Dim axis : ifKnown([&] { return slicedAxesOf(op); }).value_or(identityOfRank(shape.size())))
        shape[axis] = dynamicDim;
    return movedInto(op, shape);
}

Types pad(const Operation& op) {
    expectOneElementType(op, {pad::input, pad::value});
    if (op.has(pad::value))
        unifyDims(sizeOf(op.shape(pad::value)), 1, "the size of its value");
    Shape shape = op.shape(pad::input);
    const auto margins = ifKnown([&] { return marginsOf(op); });
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const bool isKnown = margins && shape[axis] != dynamicDim;
        shape[axis] = isKnown
                          ? atLeast(0, shape[axis] + (*margins)[axis].before + (*margins)[axis].after, "a dimension")
                          : dynamicDim;
    }
    return movedInto(op, shape);
}

Types expand(const Operation& op) {
    return movedInto(op, broadcastShape(op.shape(broadcastTo::input), sizesIn(op, broadcastTo::shape)));
}

Types depthToSpace(const Operation& op) {
    const auto [shape, order] = regroupingOf(op);
    const Shape moved = permuted(shape, order);
    return movedInto(op, {moved[0], moved[1], productOf(moved[2], moved[3]), productOf(moved[4], moved[5])});
}

Types spaceToDepth(const Operation& op) {
    const auto [shape, order] = regroupingOf(op);
    const Shape moved = permuted(shape, order);
    return movedInto(op, {moved[0], sizeOf(std::span(moved).subspan(1, 3)), moved[4], moved[5]});
}

Types trilu(const Operation& op) {
    atLeast(2, std::ssize(op.shape(unary::input)), "the rank of its input");
    return sameAsInput(op);
}

Types gather(const Operation& op) {
    const std::span data(op.shape(gather::input));
    const std::size_t axis = axisIn(op[attr::axis], data.size());
    return movedInto(op, joinedShapes({data.first(axis), op.shape(gather::indices), data.subspan(axis + 1)}));
}

Types gatherElements(const Operation& op) {
    const Shape& data = op.shape(gather::input);
    const Shape& indices = op.shape(gather::indices, data.size());
    for (std::size_t axis = 0; axis < data.size(); ++axis)
        if (axis != axisIn(op[attr::axis], data.size()) && data[axis] != dynamicDim)
            atLeast(indices[axis], data[axis], "a dimension of its input");
    return movedInto(op, indices);
}

Types gatherNd(const Operation& op) {
    return movedInto(op, pickedShapeOf(op, op[attr::batchDims]));
}

Types scatterNd(const Operation& op) {
    expectOneElementType(op, {gather::input, slot::updates});
    if (const std::optional<Shape> picked = ifKnown([&] { return pickedShapeOf(op, 0); }))
        op.expectShape(slot::updates, *picked);
    return sameAsInput(op);
}

Types oneHot(const Operation& op) {
    op.expectShape(slot::offAndOn, {2});
    std::optional<Shape> shape = op.type(unary::input).shape;
    if (shape) {
        const std::size_t axis = axisIn(op[attr::axis], shape->size() + 1);
        shape->insert(shape->begin() + static_cast<Dim>(axis),
                      ifKnown([&] { return depthOf(op); }).value_or(dynamicDim));
    }
    return {{op.element(slot::offAndOn), shape}};
}

} // namespace gs::infer::onnx
