// A FakeQuant rounds floats to the steps that training has chosen. Those become scales: weights are stored as i8, and
// an operator between two FakeQuants computes in i8.

#include "core/ops/nudged_range.h"
#include "passes/common/frozen.h"
#include "passes/quantize/between_scales.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

constexpr float stepsBelowZero = 128;

/// There is one range for the tensor, or one for each index of its last axis.
OrMiss<std::vector<NudgedRange>> rangesOf(NodeRef node, Builder& builder) {
    const bool hasOperands = !node.is(Op::TfFakeQuantWithMinMaxArgs);
    const std::optional<Floats> least =
        hasOperands ? frozenFloatsOf(node[fakeQuant::min], builder) : Floats{node[attr::min]};
    const std::optional<Floats> most =
        hasOperands ? frozenFloatsOf(node[fakeQuant::max], builder) : Floats{node[attr::max]};
    if (!least || !most || least->empty() || least->size() != most->size())
        return miss(node, "its range is not a constant. Freeze the model for inference");
    if (node[attr::numBits] < 2 || node[attr::numBits] > 8)
        return miss(node, "it rounds to {} bits, and is lowered for 2 to 8", node[attr::numBits]);
    std::vector<NudgedRange> ranges;
    for (std::size_t channel = 0; channel < least->size(); ++channel) {
        ranges.emplace_back((*least)[channel], (*most)[channel], node[attr::numBits], node[attr::narrowRange]);
        if (!std::isnormal(ranges.back().scale) || ranges.back().scale < 0)
            return miss(node, "its range is empty, as it is before any training");
    }
    return ranges;
}

/// With fewer than eight bits, the steps lie around the middle of a byte. So a symmetric range has no zero point.
std::int64_t storedAs(float step, const NudgedRange& range) {
    return std::lround(step - std::min(stepsBelowZero, (range.lastStep + 1) / 2));
}

ValueRef storeWeights(NodeRef node, const Tensor& reals, const std::vector<NudgedRange>& ranges, Builder& builder) {
    Value weights{.type = {ElementType::Int8, reals.shape()}};
    for (const NudgedRange& range : ranges) {
        weights.quantization.scale.push_back(range.scale);
        weights.quantization.zeroPoint.push_back(storedAs(range.zeroPoint, range));
    }
    weights.quantization.axis = ranges.size() > 1 ? std::ssize(reals.shape()) - 1 : 0;
    std::vector<std::int8_t> stored(reals.count());
    for (std::size_t index = 0; index < stored.size(); ++index) {
        const NudgedRange& range = ranges[index % ranges.size()];
        stored[index] =
            static_cast<std::int8_t>(storedAs(range.firstStep + range.stepsTo(reals.as<float>()[index]), range));
    }
    weights.data = Bytes::from(std::move(stored));
    return builder.constant(node.input()->name + "_i8", std::move(weights));
}

ValueRef storeActivations(NodeRef node, const NudgedRange& range, Builder& builder) {
    const Storage storage{ElementType::Int8, range.scale, storedAs(range.zeroPoint, range)};
    ValueRef stored = computedBetweenScales(node.input(), storage, builder);
    const auto clamp = [&](Op op, const char* name, float bound) {
        const ValueRef constant = builder.constant(builder.scopeName(name), storage.store({}, {bound}));
        stored = addStored(builder, {op, {stored, constant}}, "clamped", storage);
    };
    if (storedAs(range.firstStep, range) > std::numeric_limits<std::int8_t>::min())
        clamp(Op::Maximum, "least", range.least());
    if (storedAs(range.lastStep, range) < std::numeric_limits<std::int8_t>::max())
        clamp(Op::Minimum, "most", range.most());
    return stored;
}

Outcome makeScales(NodeRef node, Builder& builder) {
    GS_TRY(ranges, rangesOf(node, builder));
    const Shape shape = node.input().shape();
    const std::optional<Tensor> weights = frozenValueOf(node.input(), builder);
    const bool areWeights = weights && weights->type.element == ElementType::Float32;
    if (ranges.size() > 1 && (!areWeights || shape.empty() || shape.back() != std::ssize(ranges)))
        return miss(node, "it has a range for each channel, which only weights can have");
    const ValueRef stored =
        areWeights ? storeWeights(node, *weights, ranges, builder) : storeActivations(node, ranges[0], builder);
    builder.refine(node.result(), shape);
    builder.labelRole(node, "becomes a scale");
    builder.labelLeftovers("into i8");
    return builder.replace(node, Draft(Op::Dequantize, {stored}));
}

const Rule fakeQuantIntoScale{
    .name = "fake-quant-into-scale",
    .law = "fake_quant(f(x)) ≈ dequantize(f(x) in i8), with the scale of its range",
    .roots = {Op::TfFakeQuantWithMinMaxArgs, Op::TfFakeQuantWithMinMaxVars, Op::TfFakeQuantWithMinMaxVarsPerChannel},
    .propose = makeScales,
    .example = R"(graph main(x: f32[40,3]) -> (y) {
  w = const f32[3,2] [0.9, -0.3, 0.1, -0.7, 1, 0.05]
  rounded = tf.FakeQuantWithMinMaxArgs(w) min=-1 max=1 narrow_range=true
  product = BATCH_MATMUL(x, rounded)
  y = tf.FakeQuantWithMinMaxArgs(product) min=-4 max=4
})",
    .guards = {"its range is not a constant. Freeze the model for inference",
               "it rounds to {16} bits, and is lowered for 2 to 8", "its range is empty, as it is before any training",
               "it has a range for each channel, which only weights can have"},
    .fidelity = {Fidelity::Kind::Lossy, 12},
};

} // namespace

Rules fakeQuantRules() {
    return {fakeQuantIntoScale};
}

} // namespace gs::passes
