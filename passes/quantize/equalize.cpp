// A tensor has one scale, so its narrow channels get few steps. Multiplying them up in the layer that makes them, and
// down in the layers that read them, changes no result.

#include "passes/batchnorm/layer.h"
#include "passes/common/guards.h"
#include "passes/quantize/filter.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

bool isWeightedLayer(NodeRef node) {
    return node.is(Op::Conv2D, Op::DepthwiseConv2D, Op::FullyConnected, Op::TransposeConv);
}

bool letsFactorsThrough(Activation activation) {
    return activation == Activation::None || activation == Activation::Relu;
}

/// An element's channel is its place in the tensor, modulo the number of channels. This tells whether a positive factor
/// on each channel comes out of the node as it went in.
bool keepsChannels(NodeRef node, Dim channels) {
    if (onlyReshapes(node) || node.is(Op::Relu, Op::LeakyRelu))
        return true;
    if (!node.is(Op::PRelu, Op::MaxPool2D, Op::AveragePool2D, Op::Pad, Op::Mean, Op::ResizeNearestNeighbor,
                 Op::ResizeBilinear))
        return false;
    const Shape& before = node.input().shape();
    const Shape& after = node.result().shape();
    if (before.empty() || after.empty() || before.back() != after.back() || before.back() <= 0 ||
        before.back() % channels != 0 || !letsFactorsThrough(node.activation()))
        return false;
    const auto isLast = [&](std::int64_t axis) { return axisIn(axis, before.size()) + 1 == before.size(); };
    return !node.is(Op::Mean) || std::ranges::none_of(node.operation().integers(reduce::axes), isLast);
}

/// A Weighted is a layer whose constants are its own.
struct Weighted {
    Layer layer;
    FilterLayout layout;
    Floats filter;
    Floats bias;

    static OrMiss<Weighted> of(NodeRef node) {
        GS_TRY(layer, Layer::of(node));
        GS_TRY(layout, FilterLayout::of(node));
        GS_TRY(filter, layer.filter());
        GS_TRY(bias, layer.bias());
        if (!node[conv2d::filter].hasOneUse())
            return miss(node, "its filter is also used elsewhere");
        return Weighted{layer, layout, std::move(filter), std::move(bias)};
    }
};

/// A Passage leads from a layer's result to all the layers that read it.
struct Passage {
    /// Each of these comes behind the one that it reads from.
    std::vector<NodeRef> between;
    std::vector<Weighted> readers;
};

OrMiss<Passage> passageFrom(NodeRef first, Dim channels) {
    constexpr std::size_t mostNodes = 16;
    Passage passage;
    for (std::size_t next = 0; next <= passage.between.size(); ++next) {
        const ValueRef value = (next == 0 ? first : passage.between[next - 1]).result();
        if (value.isPinned())
            return miss(first, "its channels reach an output");
        for (const NodeRef user : value.users()) {
            const bool readsAsData = user.input() == value && std::ranges::count(user.operands(), value) == 1;
            if (readsAsData && isWeightedLayer(user)) {
                GS_TRY(reader, Weighted::of(user));
                if (std::cmp_equal(reader.layout.inputs() % channels, 0)) {
                    passage.readers.push_back(std::move(reader));
                    continue;
                }
            }
            if (!readsAsData || !keepsChannels(user, channels) || passage.between.size() == mostNodes)
                return miss(user, "a factor on each channel does not pass the {}", user.title());
            passage.between.push_back(user);
        }
    }
    return passage;
}

/// This is how much noise on each channel comes out of the readers, where each of their outputs counts the same.
Floats sensitivitiesTo(const Floats& ranges, const std::vector<Weighted>& readers) {
    Floats squares(ranges.size());
    for (const Weighted& reader : readers) {
        std::vector<std::size_t> channelOf(reader.layout.inputs());
        for (std::size_t input = 0; input < channelOf.size(); ++input)
            channelOf[input] = input % ranges.size();
        Floats signals(reader.layout.outputs(), std::numeric_limits<float>::min());
        reader.layout.forEachWeight([&](std::size_t index, std::size_t output, std::size_t input) {
            const float term = reader.filter[index] * ranges[channelOf[input]];
            signals[output] += term * term;
        });
        reader.layout.forEachWeight([&](std::size_t index, std::size_t output, std::size_t input) {
            squares[channelOf[input]] += reader.filter[index] * reader.filter[index] / signals[output];
        });
    }
    std::ranges::transform(squares, squares.begin(), [](float square) { return std::sqrt(square); });
    return squares;
}

/// A factor f makes a channel's range f times wider, and the readers f times less sensitive to it. The two noises that
/// follow, of the tensor and of the readers' weights, are least where range and sensitivity are equal.
OrMiss<Floats> factorsFor(NodeRef first, const Observation& seen, const std::vector<Weighted>& readers) {
    // A channel that the data has hardly woken may still wake.
    constexpr float greatestFactor = 256;
    constexpr double leastGain = 2;
    const float widest = seen.range().magnitude();
    Floats ranges(seen.most.size());
    for (std::size_t channel = 0; channel < ranges.size(); ++channel) {
        const float own = Interval{seen.least[channel], seen.most[channel]}.magnitude();
        ranges[channel] = own > 0 ? std::max(own, widest / greatestFactor) : widest;
    }
    const Floats sensitivities = sensitivitiesTo(ranges, readers);

    Floats balanced(ranges.size());
    std::ranges::transform(ranges, sensitivities, balanced.begin(), [](float a, float b) { return std::sqrt(a * b); });
    const float widestBalanced = std::ranges::max(balanced);
    Floats factors(ranges.size());
    double noiseBefore = 0;
    double noiseAfter = 0;
    for (std::size_t channel = 0; channel < factors.size(); ++channel) {
        const float factor = balanced[channel] / widestBalanced * widest / ranges[channel];
        factors[channel] = std::clamp(factor, 1 / greatestFactor, greatestFactor);
        noiseBefore += std::pow(sensitivities[channel], 2);
        noiseAfter += std::pow(sensitivities[channel] / factors[channel], 2);
    }
    if (!(10 * std::log10(noiseBefore / noiseAfter) >= leastGain))
        return miss(first, "its channels are about equal already");
    return factors;
}

Outcome equalize(NodeRef node, Builder& builder) {
    const Shared<Calibration>& calibration = builder.settings().calibration;
    if (!calibration || !calibration->observed.contains(node.result().id()) || !calibration->allotted.empty())
        return miss(node, "its channels are known only while the pass has yet to equalize it");
    if (!letsFactorsThrough(node.activation()))
        return miss(node, "a factor on each channel does not pass the {}", toString(node.activation()));
    GS_TRY(first, Weighted::of(node));
    GS_TRY(passage, passageFrom(node, first.layer.channels()));
    const Observation& seen = calibration->observed.at(node.result().id());
    if (!seen.isFinite || seen.least.size() != first.layout.outputs() || seen.most.size() != seen.least.size())
        return miss(node, "its channels are known only while the pass has yet to equalize it");
    GS_TRY(factors, factorsFor(node, seen, passage.readers));

    builder.labelRole(node, "multiplies the channels");
    first.layout.forEachWeight(
        [&](std::size_t index, std::size_t output, std::size_t /*input*/) { first.filter[index] *= factors[output]; });
    std::ranges::transform(first.bias, factors, first.bias.begin(), std::multiplies());
    GS_TRY(multiplying, first.layer.withWeights(std::move(first.filter), std::move(first.bias), builder));

    // The tensors on the way hold other numbers now, and so are new ones.
    std::map<ValueId, ValueRef> heirs{{node.result().id(), builder.addLike(node.result(), multiplying)}};
    const auto readingHeir = [&](NodeRef user, Draft draft) {
        return draft.standFor(user).set(info(user.op()).dataSlot(), heirs.at(user.input().id()));
    };
    for (const NodeRef user : passage.between)
        heirs[user.result().id()] = builder.addLike(user.result(), readingHeir(user, Draft(user)));
    for (Weighted& reader : passage.readers) {
        const NodeRef user = reader.layer.node();
        Floats divisors(reader.layout.inputs());
        for (std::size_t input = 0; input < divisors.size(); ++input)
            divisors[input] = factors[input % factors.size()];
        reader.layout.forEachWeight([&](std::size_t index, std::size_t /*output*/, std::size_t input) {
            reader.filter[index] /= divisors[input];
        });
        GS_TRY(dividing, reader.layer.withWeights(std::move(reader.filter), std::move(reader.bias), builder));
        builder.labelRole(user, "divides them again");
        builder.define(user.results(), readingHeir(user, dividing));
        builder.erase(user);
    }
    return builder.finish();
}

const Rule equalizeChannels{
    .name = "equalize-channels",
    .law = "B·relu(A·x) = (B/s)·relu((s*A)·x), for a positive s on each channel",
    .roots = {Op::Conv2D, Op::DepthwiseConv2D, Op::FullyConnected, Op::TransposeConv},
    // The model is right without this step, so no place where it is left out is a miss.
    .propose = [](NodeRef node, Builder& builder) { return equalize(node, builder).map_error(asUnrelated); },
    .example = R"(graph main(x: f32[40,2]) -> (y) {
  a = const f32[2,2] [10, 20, 0.1, -0.2]
  b = const f32[1,2] [0.1, 10]
  h = FULLY_CONNECTED(x, a) fused_activation_function=RELU
  y = FULLY_CONNECTED(h, b)
})",
    .guards = Guards{"a factor on each channel does not pass the {Tanh}", "its channels reach an output",
                     "its filter is also used elsewhere", "its channels are about equal already"} +
              float32Guards + constantGuards,
    .calibrate = [](const Model& model, const RuleSettings& /*settings*/, const Workload& workload,
                    const Budget& budget) { return observe(model, workload, budget); },
};

} // namespace

Rules equalizationRules() {
    return {equalizeChannels};
}

} // namespace gs::passes
