#include "passes/batchnorm/norm.h"

#include "passes/common/guards.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

/// Stored or not, its value is fixed. A compressed one is worth a reason.
bool looksConstant(ValueRef value) {
    return value->data || value.producer().is(Op::Dequantize, Op::Densify);
}

} // namespace

bool allFinite(const Floats& values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

ValueRef normInput(NodeRef node) {
    if (!node.is(Op::Mul, Op::Div, Op::Add, Op::Sub))
        return {};
    const bool isRightConstant = looksConstant(node[Slot{1}]);
    if (looksConstant(node[Slot{0}]) == isRightConstant || (node.is(Op::Div) && !isRightConstant))
        return {};
    return node[Slot{isRightConstant ? 0U : 1U}];
}

OrMiss<Norm> asNorm(NodeRef node) {
    Norm norm{normInput(node), {}, {}};
    GS_CHECK(isFloat32(node));
    const bool comesFirst = norm.input == node[Slot{0}];
    const ValueRef constant = node[Slot{comesFirst ? 1U : 0U}];
    GS_TRY(values, floatConstant(node, constant, "other operand"));
    const Shape& shape = norm.input.shape();
    if (shape.empty() || shape.back() <= 0)
        return miss(node, "the number of its channels is not known");
    if (constant.shape().size() > shape.size() || (values.size() > 1 && constant.shape().back() > shape.back()))
        return miss(node, "its constant, {}, makes the result larger than the input", toString(constant.shape()));
    if (values.size() != 1 && (std::ssize(values) != shape.back() || constant.shape().back() != shape.back()))
        return miss(node,
                    "its constant, {}, varies along another axis than the channels, and weights can take in only one "
                    "number per channel",
                    toString(constant.shape()));
    constexpr Dim mostChannels = 1 << 24;
    if (shape.back() > mostChannels)
        return miss(node, "it has more than {} channels", mostChannels);
    values.resize(static_cast<std::size_t>(shape.back()), float{values[0]});

    for (float& value : values)
        value = node.is(Op::Div) ? 1 / value : node.is(Op::Sub) && comesFirst ? -value : value;
    if (!allFinite(values))
        return miss(node, "its constant holds {}", node.is(Op::Div) ? "a zero or a NaN" : "an infinity or a NaN");
    if (node.is(Op::Sub) && !comesFirst)
        norm.scale.assign(values.size(), -1);
    (node.is(Op::Mul, Op::Div) ? norm.scale : norm.shift) = std::move(values);
    return norm;
}

std::string_view roleOfNorm(NodeRef node) {
    return node.is(Op::Mul)   ? "Mul with gamma"
           : node.is(Op::Div) ? "Div by 1/gamma"
           : node.is(Op::Add) ? "Add with beta"
                              : "Sub with beta";
}

LayerLayout LayerLayout::of(Op op) {
    if (op == Op::TransposeConv)
        return {{2}, {1}, {3}, 0};
    return {conv2d::input, conv2d::filter, conv2d::bias, op == Op::DepthwiseConv2D ? 3U : 0U};
}

OrMiss<LayerWeights> LayerWeights::of(NodeRef layer, bool readsFilter) {
    const LayerLayout layout = LayerLayout::of(layer.op());
    const ValueRef filter = layer[layout.filter];
    GS_CHECK(isFloat32(layer));
    if (filter.element() != ElementType::Float32)
        return miss(layer, "it is a hybrid layer: its weights are {}", info(filter.element()).name);
    if (layer[attr::weightsFormat] != 0 || filter->isEncoded())
        return miss(layer, "its weights are shuffled or sparse");
    if (layer[layout.input].shape().empty() || filter.shape().size() != (layer.is(Op::FullyConnected) ? 2 : 4) ||
        !filter.hasStaticShape() || sizeOf(filter.shape()) == 0)
        return miss(layer, "its weights are {}", toString(filter->type));

    LayerWeights weights;
    weights._layer = layer;
    if (readsFilter) {
        GS_TRY(elements, floatConstant(layer, filter, "filter"));
        weights.filter = std::move(elements);
    }
    if (layer[layout.bias]) {
        GS_TRY(elements, floatConstant(layer, layer[layout.bias], "bias"));
        weights.bias = std::move(elements);
    }
    if (layer[layout.bias] && std::ssize(weights.bias) != filter.shape()[layout.outputAxis])
        return miss(layer, "its bias does not fit its weights");
    return weights;
}

OrMiss<Draft> LayerWeights::stored(Builder& builder, bool filterChanged) const {
    constexpr std::size_t mostSharers = 8;
    const LayerLayout layout = LayerLayout::of(_layer.op());
    if (!allFinite(filter) || !allFinite(bias))
        return miss(_layer, "its new weights would not be finite");
    Draft layer(_layer);
    if (filterChanged) {
        const ValueRef old = _layer[layout.filter];
        if (const std::size_t sharers = builder.model().uses(old.id()).size(); sharers > mostSharers)
            return miss(_layer, "its filter is shared by {} operators, and a copy for each would bloat the file",
                        sharers);
        GS_CHECK(builder.affords(0, old.hasOneUse() ? 0 : static_cast<double>(old->data->size())));
        layer.set(layout.filter, builder.reviseConstant(old, filter));
    }
    if (_layer[layout.bias])
        layer.set(layout.bias, builder.reviseConstant(_layer[layout.bias], bias));
    else if (!bias.empty())
        layer.set(layout.bias, builder.floats(builder.scopeName("bias"), {std::ssize(bias)}, bias));
    return layer;
}

} // namespace gs::passes
