#include "passes/common/weights.h"

#include "core/interpreter/kernels/loops.h"
#include "core/ir/elements.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// The result is like the weights, but stores what `change` makes of their constant.
ValueRef changeStored(ValueRef weights, std::string_view suffix, const std::function<void(Value&)>& change,
                      Builder& builder) {
    const NodeRef expansion = weights.producer();
    const ValueRef stored = expansion ? expansion.input() : weights;
    Value changed{.type = stored->type, .quantization = stored->quantization, .data = stored->data};
    change(changed);
    if (changed.type == stored->type && changed.data == stored->data && changed.quantization == stored->quantization)
        return weights;
    const Shape shape = *changed.type.shape;
    const ValueRef constant = builder.constant(fmt::format("{}/{}", stored->name, suffix), std::move(changed));
    if (!expansion)
        return constant;
    const ValueRef expanded =
        builder.declare(fmt::format("{}_{}", weights->name, suffix), {.type = {weights.element(), shape}});
    return builder.define(expanded, Draft(expansion).set(unary::input, constant));
}

/// The axis with the scales is the one that has as many elements behind it as before.
void giveShape(Value& constant, const Shape& shape) {
    Quantization& scales = constant.quantization;
    if (scales.scale.size() > 1) {
        const Ints strides = kernels::stridesOf(shape);
        const Dim stride = kernels::stridesOf(*constant.type.shape)[axisIn(scales.axis, constant.type.shape->size())];
        scales.axis = std::ranges::find(strides, stride) - strides.begin();
        if (scales.axis == std::ssize(shape) || shape[scales.axis] != std::ssize(scales.scale))
            fail("its weights have a scale for each channel, and would lose that axis");
    } else {
        scales.axis = 0;
    }
    constant.type.shape = shape;
}

Bytes transposedData(const Value& constant, const Shape& shape, const Ints& strides) {
    const std::size_t width = widthOf(constant.type.element);
    const std::uint8_t* from = constant.data->data();
    return Bytes::allocate(static_cast<std::size_t>(sizeOf(shape)) * width, [&](std::span<std::uint8_t> memory) {
        kernels::walk<1>(shape, {strides}, [&, next = memory.data()](const auto& at) mutable {
            next = std::copy_n(from + at[0] * width, width, next);
        });
    });
}

template <class T>
std::vector<T> pickEach(const std::vector<T>& items, const Ints& positions) {
    if (items.size() < 2)
        return items;
    std::vector<T> picked;
    picked.reserve(positions.size());
    for (const Dim position : positions)
        picked.push_back(items.at(position));
    return picked;
}

/// Only weights of one byte have a zero point.
char byteOfZero(const Value& constant) {
    const Ints& zeroPoints = constant.quantization.zeroPoint;
    if (zeroPoints.empty() || isFloat(constant.type.element))
        return 0;
    if (std::ranges::count(zeroPoints, zeroPoints[0]) != std::ssize(zeroPoints) ||
        (zeroPoints[0] != 0 && widthOf(constant.type.element) > 1))
        fail("its weights have no one byte that stands for zero");
    return static_cast<char>(zeroPoints[0]);
}

} // namespace

ValueId storedWeightsOf(const Model& model, ValueId value) {
    if (!value || model[value].isVariable)
        return {};
    if (const NodeId producer = model.producer(value)) {
        const Node& node = model[producer];
        const bool isExpansion = node.op == Op::Dequantize && node.operands.size() == 1 && node.operands[0] &&
                                 model[node.operands[0]].type.shape == model[value].type.shape;
        if (!isExpansion)
            return {};
        value = node.operands[0];
    }
    const Value& stored = model[value];
    const bool isMovable = stored.isPlainConstant() && !stored.isVariable && isStoredAsIs(stored.type.element) &&
                           !stored.quantization.more.has("details");
    return isMovable ? value : ValueId();
}

bool isWorthCopying(const Model& model, ValueId weights) {
    constexpr std::size_t mostBytes = 1 << 14;
    const ValueId stored = storedWeightsOf(model, weights);
    return model[stored].data->size() <= mostBytes || (model.needs(weights) == 1 && model.needs(stored) == 1);
}

bool areMovableWeights(const Model& model, ValueId value) {
    return storedWeightsOf(model, value) && isWorthCopying(model, value);
}

OrMiss<void> hasMovableWeights(NodeRef owner, ValueRef weights, std::string_view role, const Model& model) {
    if (!storedWeightsOf(model, weights.id()))
        return miss(owner, "its {} is no constant whose elements Graphstep can move", role);
    if (!isWorthCopying(model, weights.id()))
        return miss(owner, "its {} is large and also used elsewhere, and a copy would bloat the file", role);
    return {};
}

ValueRef reshapedWeights(ValueRef weights, const Shape& shape, Builder& builder) {
    return changeStored(
        weights, "reshaped", [&](Value& constant) { giveShape(constant, shape); }, builder);
}

ValueRef transposedWeights(ValueRef weights, const Permutation& order, Builder& builder) {
    const bool isBroadcast = weights.shape().size() < order.size();
    if (isBroadcast && sizeOf(weights.shape()) == 1)
        return weights;
    const auto transpose = [&](Value& constant) {
        const Shape padded = paddedToRank(*constant.type.shape, order.size());
        const Shape shape = permuted(padded, order);
        if (needsTranspose(padded, order))
            constant.data = transposedData(constant, shape, permuted(kernels::stridesOf(padded), order));
        giveShape(constant, padded);
        constant.quantization.axis = inverseOf(order)[constant.quantization.axis];
        constant.type.shape = shape;
        giveShape(constant, isBroadcast ? withoutLeadingOnes(shape) : shape);
    };
    return changeStored(weights, "transposed", transpose, builder);
}

ValueRef pickedWeights(ValueRef weights, std::size_t axis, const Ints& positions, Builder& builder) {
    const auto pick = [&](Value& constant) {
        Shape& shape = *constant.type.shape;
        const std::size_t run = widthOf(constant.type.element) * kernels::stridesOf(shape)[axis];
        const std::string_view from = constant.data->view();
        const bool needsZeros = std::ranges::count(positions, zeroWeight) > 0;
        const std::string zeros(needsZeros ? run : 0, needsZeros ? byteOfZero(constant) : '\0');
        std::string to;
        to.reserve(from.size());
        for (std::size_t start = 0; start < from.size(); start += run * shape[axis])
            for (const Dim position : positions)
                to.append(position == zeroWeight ? std::string_view(zeros) : from.substr(start + position * run, run));
        constant.data = Bytes::from(std::move(to));
        shape[axis] = std::ssize(positions);
        Quantization& scales = constant.quantization;
        if (scales.scale.size() > 1 && (shape.size() == 1 || axisIn(scales.axis, shape.size()) == axis))
            scales = {pickEach(scales.scale, positions), pickEach(scales.zeroPoint, positions), static_cast<Dim>(axis)};
    };
    return changeStored(weights, "shuffled", pick, builder);
}

Shape withoutLeadingOnes(Shape shape) {
    shape.erase(shape.begin(), std::ranges::find_if(shape, [](Dim size) { return size != 1; }));
    return shape;
}

} // namespace gs::passes
