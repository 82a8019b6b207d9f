// y = f(x) in integers   becomes   y = quantize(f(dequantize(x))), with f in float. Where one step's Quantize meets the
// next one's Dequantize, both go, and at most a Minimum and a Maximum stand for their saturation.

#include "core/ir/elements.h"
#include "core/ops/bias.h"
#include "passes/common/clamps.h"
#include "passes/common/conversions.h"
#include "passes/common/guards.h"
#include "passes/quantize/filter.h"
#include "passes/quantize/forms.h"
#include "passes/quantize/saturation.h"
#include "passes/quantize/variables.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

/// Some converters give a scale of zero to a tensor that has none.
bool hasScales(const Value& value) {
    const Quantization& given = value.quantization;
    return !isFloat(value.type.element) &&
           (std::ranges::any_of(given.scale, [](float scale) { return scale != 0; }) || given.more.has("details"));
}

bool hasQuantizedOperand(const Model& model, const Node& node) {
    for (Slot slot; slot < node.operands.size(); slot = slot + 1)
        if (node.operands[slot] && !info(node.op).holdsGeometry(slot) && hasScales(model[node.operands[slot]]))
            return true;
    return false;
}

bool isLayerWithBias(NodeRef node) {
    return integerFormOf(node.op()) && integerFormOf(node.op())->resultScale == ResultScale::OfLayer;
}

/// A kernel that only moves stored numbers does so even where its result has another scale.
bool ignoresScales(NodeRef node) {
    const std::optional<Storage> from = Storage::of(*node.input());
    const auto differs = [&](ValueRef result) { return Storage::of(*result) != from; };
    return info(node.op()).keepsScale() && !node.is(Op::Concatenation) && from && !from->isFloat() &&
           std::ranges::any_of(node.results(), differs);
}

/// The kernel takes a bias to have the scale of the sums, whatever the file says.
OrMiss<Floats> realBiasOf(NodeRef layer) {
    const ValueRef bias = layer[biasSlotOf(layer.op())];
    const Floats& scales = layer[conv2d::filter]->quantization.scale;
    if (!bias.isConstant() || scales.empty())
        return miss(layer, "Graphstep cannot read its {} as real numbers", "bias");
    Floats reals(static_cast<std::size_t>(sizeOf(bias.shape())));
    for (std::size_t channel = 0; channel < reals.size(); ++channel)
        reals[channel] = static_cast<float>(toDouble(numberAt(bias.element(), *bias->data, channel)) *
                                            layer.input()->quantization.scale[0] * scales[channel % scales.size()]);
    return reals;
}

OrMiss<ValueRef> operandInFloat(NodeRef node, Slot slot, Unrounding& unrounding, Builder& builder) {
    const ValueRef operand = node[slot];
    if (isLayerWithBias(node) && slot == biasSlotOf(node.op()) && hasScales(*node.input())) {
        GS_TRY(bias, realBiasOf(node));
        return builder.reviseConstant(operand, Storage().store(operand.shape(), std::move(bias)));
    }
    if (!hasScales(*operand) || info(node.op()).holdsGeometry(slot))
        return operand;
    if (operand->isVariable && operand.hasOneUse() && !builder.model().producer(operand.id())) {
        builder.retype(operand, ElementType::Float32, {});
        return operand;
    }
    if (std::optional<Floats> reals = operand->data ? realNumbersOf(builder.model(), operand.id()) : std::nullopt) {
        GS_CHECK(builder.affords(0, static_cast<double>(reals->size() * sizeof(float))));
        return builder.reviseConstant(operand, Storage().store(operand.shape(), std::move(*reals)));
    }
    if (operand->data || operand->isVariable || !Storage::of(*operand))
        return miss(node, "Graphstep cannot read its {} as real numbers",
                    parameterName(info(node.op()).operands, slot));
    return unrounding.floatsOf(operand);
}

/// Converters leave out a Relu or a Relu6 where the range of the result does its work.
Activation activationInRangeOf(NodeRef node) {
    const IntegerForm* form = integerFormOf(node.op());
    const std::optional<Storage> result = Storage::of(*node.result());
    const bool mayHaveOne =
        form && form->resultScale <= ResultScale::OfLayer && !node.is(Op::Abs, Op::SquaredDifference);
    if (!mayHaveOne || !result || result->isFloat() || result->range().least != 0 || asClamping(node))
        return Activation::None;
    if (std::abs(result->range().most - 6) < result->scale / 2)
        return Activation::Relu6;
    const auto isNeverNegative = [](ValueRef operand) {
        const std::optional<Storage> storage = operand ? Storage::of(*operand) : std::nullopt;
        return !storage || (!storage->isFloat() && storage->range().least == 0);
    };
    const bool keepsSign = !isLayerWithBias(node) && !node.is(Op::Sub);
    return keepsSign && std::ranges::all_of(node.operands(), isNeverNegative) ? Activation::None : Activation::Relu;
}

/// A Cast keeps the stored numbers, which then mean something else.
Draft castInFloat(ValueRef input, const Storage& from, const Storage& to, Builder& builder) {
    const ValueRef scaled = builder.add({Op::Mul, {input, builder.scalar(to.scale / from.scale)}}, "scaled");
    return {Op::Add, {scaled, builder.scalar(to.scale * static_cast<float>(from.zeroPoint - to.zeroPoint))}};
}

OrMiss<Draft> draftInFloat(NodeRef node, Unrounding& unrounding, Builder& builder) {
    const Activation implied = activationInRangeOf(node);
    const std::optional<Storage> from = Storage::of(*node.input());
    Draft draft(node);
    draft.retyped();
    std::vector<ValueRef> operands = node.operands();
    for (Slot slot; slot < operands.size(); slot = slot + 1) {
        if (!operands[slot])
            continue;
        GS_TRY(floats, operandInFloat(node, slot, unrounding, builder));
        operands[slot] = floats;
        draft.set(slot, floats);
    }
    if (node.is(Op::Cast))
        return castInFloat(operands[0], *from, *Storage::of(*node.result()), builder);

    const bool canFuse = node.has(Trait::FusesActivation) && node.activation() <= Activation::Relu;
    if (implied == Activation::None || (node.activation() != Activation::None && !canFuse))
        return draft;
    return canFuse ? draft.set(attr::activation, implied)
                   : activationOf(implied, builder.add(draft, "unclamped"), builder);
}

bool isRoundTrip(NodeRef dequantize, const Model& model) {
    ValueRef source = dequantize.input();
    while (isConversion(model, source.producer().id()) && source.producer().is(Op::Quantize))
        source = source.producer().input();
    return isConversion(model, dequantize.id()) && source.element() == ElementType::Float32;
}

Outcome dropRoundTrip(NodeRef dequantize, Unrounding& unrounding, Builder& builder) {
    if (!isRoundTrip(dequantize, builder.model()))
        return unrelated(dequantize, "it computes nothing in integers");
    builder.assign({dequantize.result()}, {unrounding.floatsOf(dequantize.input())});
    return builder.finishWithoutRoot();
}

Outcome dequantizeOperator(NodeRef node, Unrounding& unrounding, Builder& builder) {
    const Model& model = builder.model();
    const std::vector<ValueRef> results = node.results();
    const bool givesIntegers = std::ranges::any_of(results, [](ValueRef result) { return hasScales(*result); });
    if (node.is(Op::Dequantize))
        return dropRoundTrip(node, unrounding, builder);
    if (node.is(Op::ReadVariable) && givesIntegers)
        return retypeVariable(node, Storage(), builder);
    if (node.is(Op::Quantize, Op::AssignVariable) || !hasQuantizedOperand(model, model[node.id()]))
        return unrelated(node, "it computes nothing in integers");

    const bool isCastOfReals = node.is(Op::Cast) && givesIntegers && Storage::of(*node.input());
    if (node.is(Op::FullyConnected) && node[attr::weightsFormat] != 0)
        return miss(node, "its weights are shuffled or sparse");
    if (info(node.op()).effect != Effect::Pure || ignoresScales(node) ||
        (info(node.op()).family == Family::Conversion && !isCastOfReals))
        return miss(node, "what it does to stored numbers may not be what it does to real ones");
    std::vector<std::optional<Storage>> storages;
    for (const ValueRef result : results) {
        const bool lacksItsScale =
            hasScales(*node.input()) && result.element() == node.input().element() && !hasScales(*result);
        if (lacksItsScale || (hasScales(*result) && !Storage::of(*result)))
            return miss(node, "Graphstep cannot read its {} as real numbers", "result");
        storages.push_back(hasScales(*result) ? std::optional(Storage()) : std::nullopt);
    }
    if (!givesIntegers && info(node.op()).keepsScale())
        return miss(node, "Graphstep cannot read its {} as real numbers", "result");

    builder.labelRole(node, "into f32");
    GS_TRY(draft, draftInFloat(node, unrounding, builder));
    replaceRetyped(node, draft, storages, builder);
    return builder.finish();
}

/// Where this declines, the plain rule is next, and has the misses.
Outcome dequantizeAndClamp(NodeRef node, Builder& builder) {
    Unrounding unrounding(builder, Saturation::Kept);
    Outcome outcome = dequantizeOperator(node, unrounding, builder);
    if (!outcome || !unrounding.hasClamped())
        return unrelated(node, "it reads nothing that needs a clamp in float");
    return outcome;
}

Outcome dequantizePlainly(NodeRef node, Builder& builder) {
    Unrounding unrounding(builder, Saturation::Dropped);
    return dequantizeOperator(node, unrounding, builder);
}

const Rule operatorIntoClampedFloat{
    .name = "operator-into-clamped-float",
    .law = "f(quantize(x)) ≈ quantize(f(min(max(x, least), most))), between the ends of the integers",
    .propose = dequantizeAndClamp,
    .example = R"(graph main(x: f32[4,3]) -> (y) {
  q: i8[4,3] quant(scale=0.02, zero_point=3) = QUANTIZE(x)
  w = const i8[2,3] quant(scale=0.01, zero_point=0) [90, -30, 12, -77, 127, 5]
  y: i8[4,2] quant(scale=0.04, zero_point=0) = FULLY_CONNECTED(q, w)
})",
    .guards = {"it reads nothing that needs a clamp in float"},
    .handlesState = true,
    .fidelity = {Fidelity::Kind::Lossy, 12},
};

const Rule operatorIntoFloat{
    .name = "operator-into-float",
    .law = "f(q) ≈ quantize(f(dequantize(q))), without the rounding and the saturation",
    .propose = dequantizePlainly,
    .example = R"(graph main(x: i8[4,3] quant(scale=0.02, zero_point=3)) -> (y) {
  w = const i8[2,3] quant(scale=0.01, zero_point=0) [90, -30, 12, -77, 127, 5]
  y: i8[4,2] quant(scale=0.02, zero_point=-128) = FULLY_CONNECTED(x, w)
})",
    .guards =
        Guards{"it computes nothing in integers", "what it does to stored numbers may not be what it does to real ones",
               "Graphstep cannot read its {weights} as real numbers", "its weights are shuffled or sparse"} +
        resourceGuards + budgetGuards,
    .handlesState = true,
    .fidelity = {Fidelity::Kind::Lossy, 12},
};

Outcome pointToDequantize(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const auto isQuantizedConstant = [&](ValueId id) { return id && model[id].data && hasScales(model[id]); };
    const Family family = info(node.op()).family;
    if ((family != Family::Layer && family != Family::Recurrent) ||
        std::ranges::none_of(model[node.id()].operands, isQuantizedConstant))
        return unrelated(node, "it is no layer with quantized weights");
    return miss(node, "it computes with its weights as they are stored; the pass dequantize makes it a float layer");
}

const Rule quantizedLayer{
    .name = "quantized-layer",
    .law = "a layer that computes with quantized weights has none to expand",
    .propose = pointToDequantize,
    .guards = {"it is no layer with quantized weights",
               "it computes with its weights as they are stored; the pass dequantize makes it a float layer"},
    .handlesState = true,
};

} // namespace

Rules dequantizationRules() {
    return {operatorIntoClampedFloat, operatorIntoFloat};
}

Rules quantizedLayerRules() {
    return {quantizedLayer};
}

} // namespace gs::passes
