// Mul(s) -> Add(t) -> Layer   becomes   the layer, with its filter scaled per input channel and the shift in its bias.

#include "core/ops/infer/geometry.h"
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

void applyBefore(const Norm& norm, LayerWeights& weights, NodeRef layer) {
    const Shape& filter = layer[conv2d::filter].shape();
    const auto channels = static_cast<std::size_t>(norm.input.shape().back());
    const auto depth = static_cast<std::size_t>(filter.back());
    const bool isDepthwise = layer.is(Op::DepthwiseConv2D);
    const std::size_t outputs = isDepthwise ? depth : static_cast<std::size_t>(filter[0]);
    const std::size_t outputsPerGroup = isDepthwise ? outputs / channels : outputs / (channels / depth);

    std::vector<double> shifts(outputs);
    for (std::size_t index = 0; index < weights.filter.size(); ++index) {
        const std::size_t output = isDepthwise ? index % depth : index / (weights.filter.size() / outputs);
        const std::size_t channel =
            isDepthwise ? output / outputsPerGroup : output / outputsPerGroup * depth + index % depth;
        shifts[output] += double{weights.filter[index]} * norm.shiftAt(channel);
        weights.filter[index] *= norm.scaleAt(channel);
    }
    if (!norm.shift.empty())
        weights.bias.resize(outputs);
    for (std::size_t output = 0; output < weights.bias.size(); ++output)
        weights.bias[output] = static_cast<float>(weights.bias[output] + shifts[output]);
}

Outcome foldIntoNextLayer(NodeRef node, Builder& builder) {
    if (!normInput(node))
        return unrelated(node, "it has no constant to fold");
    const NodeRef layer = node.result().hasOneUse() ? node.result().users()[0] : NodeRef();
    if (!layer.is(Op::Conv2D, Op::DepthwiseConv2D, Op::FullyConnected) || layer[conv2d::input] != node.result() ||
        touchesState(builder.model(), *layer))
        return unrelated(node, "its result does not go to one layer alone");
    if (node[attr::activation] != Activation::None)
        return unrelated(node, "its {} runs before the {}", toString(node[attr::activation]), layer.title());
    GS_TRY(norm, asNorm(node));
    GS_TRY(weights, LayerWeights::of(layer, true));
    if (norm.input.shape() != node.result().shape() ||
        (layer.is(Op::FullyConnected) && norm.input.shape().back() != layer[conv2d::filter].shape()[1]))
        return miss(layer, "its features are not the channels of the {}", node.title());
    if (!norm.shift.empty()) {
        GS_CHECK(neverPads(layer));
    }

    builder.labelRole(node, roleOfNorm(node));
    builder.labelRole(layer, "next layer");
    applyBefore(norm, weights, layer);
    GS_TRY(folded, weights.stored(builder, !norm.scale.empty()));
    return builder.replace(layer, folded.set(conv2d::input, norm.input));
}

const Rule normIntoNextLayer{
    .name = "norm-into-next-layer",
    .law = "layer(x*s + t, W, b) = layer(x, W*s, b + W·t)",
    .roots = {Op::Mul, Op::Div, Op::Add, Op::Sub},
    .propose = foldIntoNextLayer,
    .example = R"(graph main(x: f32[1,4,4,3]) -> (y) {
  t = const f32[3] [2, -1, 0.5]
  w = const f32[2,2,2,3] random(1)
  b = const f32[2] [0.5, 1]
  n = SUB(t, x)
  y = CONV_2D(n, w, b) padding=VALID stride_h=1 stride_w=1
})",
};

} // namespace

Rules intoNextLayerRules() {
    return {&normIntoNextLayer};
}

} // namespace gs::passes
