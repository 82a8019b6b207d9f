// Mul(s) -> Add(t) -> Layer   becomes   the layer, with its filter scaled per input channel and the shift in its bias.

#include "core/ops/infer/geometry.h"
#include "passes/batchnorm/layer.h"
#include "passes/batchnorm/norm.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

namespace gs::passes {
namespace {

/// Padding is zero after the norm. Folded, it would be zero before it, and so be shifted.
OrMiss<void> neverPads(NodeRef layer) {
    if (layer.is(Op::FullyConnected) || layer[attr::padding] == Padding::Valid)
        return {};
    const Shape& filter = layer[conv2d::filter].shape();
    if (filter[1] != 1 || filter[2] != 1)
        return miss(layer, "its SAME padding adds zeros after the norm, which a folded shift would change; only VALID "
                           "padding allows it");
    return {};
}

/// This visits each weight's index, with the channel of the input that it reads and that of the result that it adds to.
template <class Visit>
void forEachWeight(const Layer& layer, std::size_t inputChannels, Visit visit) {
    const auto count = static_cast<std::size_t>(sizeOf(layer.filterShape()));
    const auto outputs = static_cast<std::size_t>(layer.channels());
    const auto depth = static_cast<std::size_t>(layer.filterShape().back());
    const bool isDepthwise = layer.node().is(Op::DepthwiseConv2D);
    const std::size_t groups = isDepthwise ? inputChannels : inputChannels / depth;
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t output = isDepthwise ? index % outputs : index / (count / outputs);
        const std::size_t group = output / (outputs / groups);
        visit(index, isDepthwise ? group : group * depth + index % depth, output);
    }
}

/// W*s
std::optional<Floats> scaleInputs(Floats filter, const Layer& layer, const Floats& scale) {
    if (scale.empty())
        return std::nullopt;
    forEachWeight(layer, scale.size(),
                  [&](std::size_t index, std::size_t input, std::size_t /*output*/) { filter[index] *= scale[input]; });
    return filter;
}

/// b + W·t
Floats absorbShift(Floats bias, const Floats& filter, const Layer& layer, const Floats& shift) {
    std::vector<double> terms(static_cast<std::size_t>(layer.channels()));
    if (!shift.empty()) {
        bias.resize(terms.size());
        forEachWeight(layer, shift.size(), [&](std::size_t index, std::size_t input, std::size_t output) {
            terms[output] += double{filter[index]} * shift[input];
        });
    }
    for (std::size_t output = 0; output < bias.size(); ++output)
        bias[output] = static_cast<float>(bias[output] + terms[output]);
    return bias;
}

OrMiss<NodeRef> onlyLayerAfter(NodeRef norm, const Model& model) {
    if (!normInput(norm))
        return unrelated(norm, "it has no constant to fold");
    const NodeRef next = norm.result().hasOneUse() ? norm.result().users()[0] : NodeRef();
    if (!next.is(Op::Conv2D, Op::DepthwiseConv2D, Op::FullyConnected) || next.input() != norm.result() ||
        touchesState(model, *next))
        return unrelated(norm, "its result does not go to one layer alone");
    if (norm.activation() != Activation::None)
        return unrelated(norm, "its {} runs before the {}", toString(norm.activation()), next.title());
    return next;
}

// layer(x*s + t, W, b) = layer(x, W*s, b + W·t)
Outcome foldIntoNextLayer(NodeRef node, Builder& builder) {
    GS_TRY(next, onlyLayerAfter(node, builder.model()));
    GS_TRY(norm, asNorm(node));
    GS_TRY(layer, Layer::of(next));
    GS_TRY(filter, layer.filter());
    GS_TRY(bias, layer.bias());
    if (norm.input.shape() != node.result().shape() ||
        (next.is(Op::FullyConnected) && norm.input.shape().back() != layer.filterShape()[1]))
        return miss(next, "its features are not the channels of the {}", node.title());
    if (!norm.shift.empty()) {
        GS_CHECK(neverPads(next));
        GS_CHECK(cancelsNoDigits(node, norm.shift));
    }

    builder.labelRole(node, roleOfNorm(node));
    builder.labelRole(next, "next layer");
    GS_TRY(folded, layer.withWeights(scaleInputs(filter, layer, norm.scale),
                                     absorbShift(bias, filter, layer, norm.shift), builder));
    return builder.replace(next, folded.set(conv2d::input, norm.input));
}

const Rule normIntoNextLayer{
    .name = "norm-into-next-layer",
    .law = "layer(x*s + t, W, b) = layer(x, W*s, b + W·t)",
    .roots = {Op::Mul, Op::Div, Op::Add, Op::Sub, Op::Neg},
    .propose = foldIntoNextLayer,
    .example = R"(graph main(x: f32[1,4,4,3]) -> (y) {
  t = const f32[3] [2, -1, 0.5]
  w = const f32[2,2,2,3] random(1)
  b = const f32[2] [0.5, 1]
  n = SUB(t, x)
  y = CONV_2D(n, w, b) padding=VALID stride_h=1 stride_w=1
})",
    .guards =
        Guards{"its result does not go to one layer alone", "its {RELU} runs before the {FullyConnected}",
               "its features are not the channels of the {Mul}",
               "its SAME padding adds zeros after the norm, which a folded shift would change; only VALID padding "
               "allows it"} +
        float32Guards + constantGuards + normGuards + cancellingGuards + layerGuards,
};

} // namespace

Rules intoNextLayerRules() {
    return {normIntoNextLayer};
}

} // namespace gs::passes
