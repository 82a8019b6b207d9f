#include "core/ops/inference.h"
#include "core/ops/onnx/geometry.h"
#include "core/ops/onnx/inference.h"
#include "core/ops/onnx/integer_forms.h"
#include "core/ops/onnx/resampling.h"

#include <algorithm>

namespace gs::infer::onnx {

using namespace gs::onnx;

namespace {

Types imageOf(const Operation& op, Dim channels, const std::vector<Window>& windows) {
    Shape shape{op.shape(unary::input)[0], channels};
    for (const Window& window : windows)
        shape.push_back(window.steps);
    return {{op.element(unary::input), shape}};
}

Dim groupsOf(const Operation& op) {
    expectOneElementType(op, {conv2d::input, conv2d::filter, conv2d::bias});
    return atLeast(1, op[key::group], "its group");
}

Dim channelsOf(const Operation& op) {
    const Shape& shape = op.shape(unary::input);
    return shape[axisIn(channelAxis, shape.size())];
}

void expectBroadcastTo(const Operation& op, Slot operand, const Shape& shape) {
    if (op.has(operand) && !compatible({{}, broadcastShape(op.shape(operand), shape)}, {{}, shape}))
        fail("its {} is {}, which does not broadcast to {}", op.name(operand), toString(op.type(operand)),
             toString(shape));
}

/// There is one scale, or one for each index along the axis.
void expectScales(const Operation& op) {
    const std::optional<Shape>& scales = op.type(slot::scale).shape;
    if (!scales || !op.type(unary::input).shape)
        return;
    if (op.has(slot::zeroPoint) && op.type(slot::zeroPoint).shape)
        unifyDims(sizeOf(*scales), sizeOf(op.shape(slot::zeroPoint)), "the number of its scales and zero points");
    if (sizeOf(*scales) != 1 && isStatic(*scales)) {
        const Shape& shape = op.shape(unary::input);
        op.expectShape(slot::scale, {shape[axisIn(op[attr::axis], shape.size())]});
    }
}

} // namespace

Types conv(const Operation& op) {
    const std::vector<Window> windows = windowsOf(op);
    const Shape& filter = op.shape(conv2d::filter);
    const Dim groups = groupsOf(op);
    unifyDims(channelsOf(op), productOf(filter[1], groups), "the number of channels of its input and its filter");
    quotientOf(filter[0], groups);
    op.expectShape(conv2d::bias, {filter[0]});
    return imageOf(op, filter[0], windows);
}

Types convTranspose(const Operation& op) {
    std::vector<Window> windows = transposedWindowsOf(op);
    const Shape& filter = op.shape(conv2d::filter);
    const Dim groups = groupsOf(op);
    quotientOf(unifyDims(channelsOf(op), filter[0], "the number of channels of its input and its filter"), groups);
    const Dim channels = productOf(filter[1], groups);
    op.expectShape(conv2d::bias, {channels});
    for (Window& window : windows)
        window.steps = extentUnder(window);
    return imageOf(op, channels, windows);
}

Types pool(const Operation& op) {
    return imageOf(op, channelsOf(op), windowsOf(op));
}

Types gemm(const Operation& op) {
    expectOneElementType(op, {binary::lhs, binary::rhs, slot::addend});
    const auto matrixOf = [&](Slot operand, bool isTransposed) {
        const Shape shape = op.type(operand).shape ? op.shape(operand, 2) : Shape(2, dynamicDim);
        return isTransposed ? std::pair(shape[1], shape[0]) : std::pair(shape[0], shape[1]);
    };
    const auto [rows, depthOfA] = matrixOf(binary::lhs, op[key::transposeA]);
    const auto [depthOfB, columns] = matrixOf(binary::rhs, op[key::transposeB]);
    unifyDims(depthOfA, depthOfB, "the inner dimension");
    expectBroadcastTo(op, slot::addend, {rows, columns});
    return {{op.element(binary::lhs), Shape{rows, columns}}};
}

/// A vector is a row on the left and a column on the right, and that axis is dropped again.
Types matMul(const Operation& op) {
    expectOneElementType(op, {binary::lhs, binary::rhs});
    const Shape& left = op.shape(binary::lhs);
    const Shape& right = op.shape(binary::rhs);
    unifyDims(left[axisIn(-1, left.size())], right[axisIn(right.size() == 1 ? -1 : -2, right.size())],
              "the inner dimension");
    const auto batchOf = [](const Shape& shape) {
        return Shape(shape.begin(), shape.end() - std::min<Dim>(std::ssize(shape), 2));
    };
    Shape result = broadcastShape(batchOf(left), batchOf(right));
    if (left.size() > 1)
        result.push_back(left.end()[-2]);
    if (right.size() > 1)
        result.push_back(right.back());
    return {{op.element(binary::lhs), result}};
}

Types attention(const Operation& op) {
    expectOneElementType(op, {slot::query, slot::key, slot::value});
    const Attending sizes = attendingOf(op);
    expectBroadcastTo(op, slot::mask, {sizes.batch, sizes.queryHeads, sizes.queries, sizes.keys});
    if (op.shape(slot::query).size() == 3)
        return {{op.element(slot::query),
                 Shape{sizes.batch, sizes.queries, productOf(sizes.queryHeads, sizes.valueDepth)}}};
    return {{op.element(slot::query), Shape{sizes.batch, sizes.queryHeads, sizes.queries, sizes.valueDepth}}};
}

Types stft(const Operation& op) {
    const Framing framing = framingOf(op);
    return {{op.element(unary::input), Shape{op.shape(unary::input)[0], framing.frames.steps, framing.bins, 2}}};
}

Types resize(const Operation& op) {
    Shape shape(op.shape(unary::input).size(), dynamicDim);
    if (const auto stretches = ifKnown([&] { return stretchesOf(op); }))
        std::ranges::transform(*stretches, shape.begin(), &Stretch::to);
    return {{op.element(unary::input), shape}};
}

/// The grid has a point for each pixel of the result, and a coordinate in it for each axis of the image.
Types gridSample(const Operation& op) {
    const Dim channels = channelsOf(op);
    const Shape& image = op.shape(unary::input);
    Shape shape = op.shape(slot::grid, image.size());
    unifyDims(shape.back(), std::ssize(image) - Dim{firstImageAxis}, "the number of coordinates of a point");
    shape.pop_back();
    shape[0] = unifyDims(shape[0], image[0], "the batch of its input and its grid");
    shape.insert(shape.begin() + channelAxis, channels);
    return {{op.element(unary::input), shape}};
}

Types recurrent(const Operation& op) {
    expectOneElementType(
        op, {recurrent::input, slot::weights, slot::recurrentWeights, slot::biases, slot::h, slot::c, slot::peepholes});
    const Recurrence layer = recurrenceOf(op);
    const Dim rows = layer.gates * layer.units;
    op.expectShape(slot::weights, {layer.directions, rows, layer.features});
    op.expectShape(slot::recurrentWeights, {layer.directions, rows, layer.units});
    op.expectShape(slot::biases, {layer.directions, 2 * rows});
    op.expectShape(slot::lengths, {layer.batch});
    op.expectShape(slot::h, layer.stateShape());
    op.expectShape(slot::c, layer.stateShape());
    op.expectShape(slot::peepholes, {layer.directions, Dim{lstm::peepholeCount} * layer.units});

    const ElementType element = op.element(recurrent::input);
    Types types{{element, layer.hasBatchFirst ? Shape{layer.batch, layer.steps, layer.directions, layer.units}
                                              : Shape{layer.steps, layer.directions, layer.batch, layer.units}}};
    types.resize(op.node().results.size(), {element, layer.stateShape()});
    return types;
}

Types channelNorm(const Operation& op) {
    for (const Slot operand : op.slots())
        if (operand != unary::input)
            op.expectShape(operand, {channelsOf(op)});
    return sameAsInput(op);
}

Types groupNorm(const Operation& op) {
    const Dim groups = atLeast(1, op[key::groupCount], "its num_groups");
    quotientOf(channelsOf(op), groups);
    for (const Slot operand : {norm::gamma, norm::beta})
        op.expectShape(operand, {opsetOf(op.node()) < opsetOfChannelScales ? groups : channelsOf(op)});
    return sameAsInput(op);
}

Types layerNorm(const Operation& op) {
    for (const Slot operand : {norm::gamma, norm::beta})
        expectBroadcastTo(op, operand, op.shape(norm::input));
    Types types = sameAsInput(op);
    types.resize(op.node().results.size(), {ElementType::Float32, keptShapeOf(op)});
    return types;
}

Types quantize(const Operation& op) {
    expectScales(op);
    const ElementType element = op.has(slot::zeroPoint)
                                    ? op.element(slot::zeroPoint)
                                    : find(op.node(), key::resultElement).value_or(ElementType::UInt8);
    return {{element, op.type(unary::input).shape}};
}

Types dequantize(const Operation& op) {
    expectScales(op);
    expectOneElementType(op, {unary::input, slot::zeroPoint});
    return {{find(op.node(), key::resultElement).value_or(op.element(slot::scale)), op.type(unary::input).shape}};
}

Types inIntegers(const Operation& op) {
    const FloatForm form = floatFormOf(op);
    std::vector<Slot> slots;
    std::ranges::transform(form.operands, std::back_inserter(slots), &FloatForm::Operand::slot);
    if (form.bias && op.has(*form.bias))
        slots.push_back(*form.bias);
    Types reals;
    for (const Slot slot : slots)
        reals.push_back({ElementType::Float32, op.type(slot).shape});
    std::vector<Operation::Operand> operands;
    for (const TensorType& real : reals)
        operands.push_back({&real});
    const Node inner{.op = form.op,
                     .operands = std::vector(slots.size(), ValueId(0)),
                     .results = {ValueId(0)},
                     .attributes = form.attributes};
    const Types types = orFail(inferTypes(Operation(inner, std::move(operands))));

    const Slot zeroPoint = form.resultScale + 1;
    const ElementType element =
        !op.has(form.resultScale) ? ElementType::Float32 : op.element(op.has(zeroPoint) ? zeroPoint : op.dataSlot());
    return {{element, types.empty() ? std::nullopt : types[0].shape}};
}

} // namespace gs::infer::onnx
