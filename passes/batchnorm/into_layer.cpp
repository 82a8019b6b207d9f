// Layer -> Mul(s) -> Add(t)   becomes   the layer, with filter and bias scaled and shifted per output channel.

#include "passes/batchnorm/fold_site.h"
#include "passes/batchnorm/layer.h"
#include "passes/batchnorm/norm.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Each weight is multiplied by the factor of its output channel.
Floats scaleFilter(Floats filter, const Layer& layer, const Floats& factors) {
    const auto run = static_cast<std::size_t>(sizeOf(std::span(layer.filterShape()).subspan(layer.outputAxis() + 1)));
    for (std::size_t start = 0; start < filter.size(); start += run)
        for (float& weight : std::span(filter).subspan(start, run))
            weight *= factors[start / run % factors.size()];
    return filter;
}

/// A missing bias stays missing. Adding zero keeps a bias of zeros free of minus signs.
Floats scaleBias(Floats bias, const Floats& factors) {
    for (std::size_t channel = 0; channel < bias.size(); ++channel)
        bias[channel] = bias[channel] * factors[channel] + 0.0F;
    return bias;
}

/// A missing bias counts as zeros.
Floats shiftBias(Floats bias, const Floats& terms) {
    bias.resize(terms.size());
    std::ranges::transform(bias, terms, bias.begin(), std::plus());
    return bias;
}

// layer(x, W, b) * s = layer(x, W*s, b*s)
template <Op layerOp>
Outcome foldMulIntoLayer(NodeRef mul, Builder& builder) {
    GS_TRY(site, FoldSite::before(mul, layerOp));
    GS_TRY(norm, asNorm(mul));
    GS_TRY(layer, Layer::of(site.layer));
    GS_TRY(filter, layer.filter());
    GS_TRY(bias, layer.bias());
    GS_CHECK(site.keepsChannelsLast(layer.channels()));

    const Floats& s = norm.scale;
    GS_TRY(folded, layer.withWeights(scaleFilter(std::move(filter), layer, s), scaleBias(bias, s), builder));
    return site.replaceWith(folded, builder);
}

// layer(x, W, b) + t = layer(x, W, b+t)
// t - layer(x, W, b) = layer(x, -W, -b+t)
template <Op layerOp>
Outcome foldAddIntoLayer(NodeRef add, Builder& builder) {
    GS_TRY(site, FoldSite::before(add, layerOp));
    GS_TRY(norm, asNorm(add));
    GS_TRY(layer, Layer::of(site.layer));
    const bool negatesLayer = !norm.scale.empty();
    GS_TRY(filter, negatesLayer ? layer.filter() : Floats());
    GS_TRY(bias, layer.bias());
    GS_CHECK(site.keepsChannelsLast(layer.channels()));

    const Floats& t = norm.shift;
    const Floats& minusOne = norm.scale;
    GS_TRY(folded, negatesLayer ? layer.withWeights(scaleFilter(std::move(filter), layer, minusOne),
                                                    shiftBias(scaleBias(bias, minusOne), t), builder)
                                : layer.withWeights(std::nullopt, shiftBias(bias, t), builder));
    return site.replaceWith(folded, builder);
}

const Guards foldGuards = foldSiteGuards + usedOnceGuards + float32Guards + constantGuards + normGuards + layerGuards;

const Rule mulIntoConv{
    .name = "mul-into-conv",
    .law = "conv(x, W, b) * s = conv(x, W*s, b*s)",
    .roots = {Op::Mul, Op::Div, Op::Neg},
    .propose = foldMulIntoLayer<Op::Conv2D>,
    .example = R"(graph main(x: f32[1,4,4,3]) -> (y) {
  w = const f32[2,1,1,3] random(1)
  b = const f32[2] [0.5, 1]
  s = const f32[2] [2, -1]
  c = CONV_2D(x, w, b) stride_h=1 stride_w=1
  y = MUL(c, s)
})",
    .guards = foldGuards,
};

const Rule addIntoConv{
    .name = "add-into-conv",
    .law = "conv(x, W, b) + t = conv(x, W, b+t)",
    .roots = {Op::Add, Op::Sub},
    .propose = foldAddIntoLayer<Op::Conv2D>,
    .example = R"(graph main(x: f32[1,4,4,3]) -> (y) {
  w = const f32[2,1,1,3] random(1)
  b = const f32[2] [0.5, 1]
  t = const f32[2] [2, -1]
  c = CONV_2D(x, w, b) stride_h=1 stride_w=1
  y = ADD(c, t) fused_activation_function=RELU
})",
    .guards = foldGuards,
};

const Rule mulIntoDepthwise{
    .name = "mul-into-depthwise",
    .law = "depthwise(x, W, b) * s = depthwise(x, W*s, b*s)",
    .roots = {Op::Mul, Op::Div, Op::Neg},
    .propose = foldMulIntoLayer<Op::DepthwiseConv2D>,
    .example = R"(graph main(x: f32[1,4,4,2]) -> (y) {
  w = const f32[1,2,2,2] random(1)
  b = const f32[2] [0.5, 1]
  s = const f32[2] [2, -4]
  c = DEPTHWISE_CONV_2D(x, w, b) stride_h=1 stride_w=1 depth_multiplier=1
  y = DIV(c, s)
})",
    .guards = foldGuards,
};

const Rule addIntoDepthwise{
    .name = "add-into-depthwise",
    .law = "depthwise(x, W, b) + t = depthwise(x, W, b+t)",
    .roots = {Op::Add, Op::Sub},
    .propose = foldAddIntoLayer<Op::DepthwiseConv2D>,
    .example = R"(graph main(x: f32[1,4,4,2]) -> (y) {
  w = const f32[1,2,2,2] random(1)
  b = const f32[2] [0.5, 1]
  t = const f32[2] [2, -4]
  c = DEPTHWISE_CONV_2D(x, w, b) stride_h=1 stride_w=1 depth_multiplier=1
  y = SUB(c, t)
})",
    .guards = foldGuards,
};

const Rule mulIntoTransposeConv{
    .name = "mul-into-transpose-conv",
    .law = "deconv(x, W, b) * s = deconv(x, W*s, b*s)",
    .roots = {Op::Mul, Op::Div, Op::Neg},
    .propose = foldMulIntoLayer<Op::TransposeConv>,
    .example = R"(graph main(x: f32[1,2,2,3]) -> (y) {
  size = const i32[4] [1, 4, 4, 2]
  w = const f32[2,2,2,3] random(1)
  s = const f32[2] [2, -1]
  c = TRANSPOSE_CONV(size, w, x) stride_h=2 stride_w=2
  y = MUL(c, s)
})",
    .guards = foldGuards,
};

const Rule addIntoTransposeConv{
    .name = "add-into-transpose-conv",
    .law = "deconv(x, W, b) + t = deconv(x, W, b+t)",
    .roots = {Op::Add, Op::Sub},
    .propose = foldAddIntoLayer<Op::TransposeConv>,
    .example = R"(graph main(x: f32[1,2,2,3]) -> (y) {
  size = const i32[4] [1, 4, 4, 2]
  w = const f32[2,2,2,3] random(1)
  t = const f32[2] [2, -1]
  c = TRANSPOSE_CONV(size, w, x) stride_h=2 stride_w=2
  y = ADD(c, t) fused_activation_function=RELU
})",
    .guards = foldGuards,
};

const Rule mulIntoDense{
    .name = "mul-into-dense",
    .law = "dense(x, W, b) * s = dense(x, W*s, b*s)",
    .roots = {Op::Mul, Op::Div, Op::Neg},
    .propose = foldMulIntoLayer<Op::FullyConnected>,
    .example = R"(graph main(x: f32[4,3]) -> (y) {
  w = const f32[2,3] random(1)
  s = const f32[2] [2, -1]
  shape = const i32[3] [2, 2, 2]
  d = FULLY_CONNECTED(x, w)
  r = RESHAPE(d, shape)
  y = MUL(s, r)
})",
    .guards = foldGuards,
};

const Rule addIntoDense{
    .name = "add-into-dense",
    .law = "dense(x, W, b) + t = dense(x, W, b+t)",
    .roots = {Op::Add, Op::Sub},
    .propose = foldAddIntoLayer<Op::FullyConnected>,
    .example = R"(graph main(x: f32[4,3]) -> (y) {
  w = const f32[2,3] random(1)
  t = const f32[2] [2, -1]
  d = FULLY_CONNECTED(x, w)
  y = SUB(t, d)
})",
    .guards = foldGuards,
};

} // namespace

Rules intoLayerRules() {
    return {mulIntoConv,          addIntoConv,          mulIntoDepthwise, addIntoDepthwise,
            mulIntoTransposeConv, addIntoTransposeConv, mulIntoDense,     addIntoDense};
}

} // namespace gs::passes
