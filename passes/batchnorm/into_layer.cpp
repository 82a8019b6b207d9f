// Layer -> Mul(s) -> Add(t)   becomes   the layer, with filter and bias scaled and shifted per output channel.

#include "passes/batchnorm/norm.h"
#include "passes/common/clamps.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A layer, and the reshapes between it and the norm, such as those that wrap a Conv1D or a dilated convolution.
struct Source {
    NodeRef layer;
    std::vector<NodeRef> reshapes;
};

OrMiss<Source> sourceOf(NodeRef node, Op layer) {
    constexpr std::size_t mostReshapes = 4;
    if (!normInput(node))
        return unrelated(node, "it has no constant to fold");
    Source source{normInput(node).producer(), {}};
    for (; (onlyReshapes(source.layer) || source.layer.is(Op::BatchToSpaceND)) && source.reshapes.size() < mostReshapes;
         source.layer = source.layer[reshape::input].producer())
        source.reshapes.insert(source.reshapes.begin(), source.layer);
    if (!source.layer.is(layer))
        return unrelated(node, "its input does not come from a {}", info(layer).title);
    return source;
}

OrMiss<void> passesStraightThrough(const Source& source, NodeRef norm) {
    if (source.layer[attr::activation] != Activation::None)
        return miss(source.layer, "its {} runs before the {}", toString(source.layer[attr::activation]), norm.title());
    GS_CHECK(usedOnce(source.layer));
    for (const NodeRef reshape : source.reshapes) {
        GS_CHECK(usedOnce(reshape));
    }
    if (!Clamp::of(norm[attr::activation]))
        return miss(norm, "it has a fused {}, which runtimes treat in different ways",
                    toString(norm[attr::activation]));
    return {};
}

bool movesWholePixels(NodeRef batchToSpace, Dim channels) {
    const Shape& shape = batchToSpace[Slot{0}].shape();
    return batchToSpace[Slot{1}].shape() == Shape{std::ssize(shape) - 2} && shape.back() == channels;
}

void castRoles(const Source& source, NodeRef norm, Builder& builder) {
    builder.labelRole(source.layer, "producer");
    for (const NodeRef reshape : source.reshapes)
        builder.labelRole(reshape, "keeps the channels");
    builder.labelRole(norm, roleOfNorm(norm));
    // The other half of the batch norm. It is only named, since it has a step of its own.
    if (const NodeRef next = norm.result().hasOneUse() ? norm.result().users()[0] : NodeRef();
        norm.is(Op::Mul, Op::Div) && next.is(Op::Add, Op::Sub))
        if (std::ranges::any_of(builder.model()[next.id()].operands,
                                [&](ValueId id) { return id && builder.model()[id].data; }))
            builder.labelRole(next, roleOfNorm(next));
}

void applyAfter(const Norm& norm, LayerWeights& weights, const Shape& filter, std::size_t axis) {
    const auto channels = static_cast<std::size_t>(filter[axis]);
    const auto run = static_cast<std::size_t>(sizeOf(std::span(filter).subspan(axis + 1)));
    for (std::size_t start = 0; start < weights.filter.size(); start += run)
        for (float& weight : std::span(weights.filter).subspan(start, run))
            weight *= norm.scale[start / run % channels];
    if (!norm.shift.empty())
        weights.bias.resize(channels);
    for (std::size_t channel = 0; channel < weights.bias.size(); ++channel)
        weights.bias[channel] = weights.bias[channel] * norm.scaleAt(channel) + norm.shiftAt(channel);
}

template <Op layerOp>
Outcome foldIntoLayer(NodeRef node, Builder& builder) {
    GS_TRY(source, sourceOf(node, layerOp));
    GS_CHECK(passesStraightThrough(source, node));
    GS_TRY(norm, asNorm(node));
    GS_TRY(weights, LayerWeights::of(source.layer, !norm.scale.empty()));
    const LayerLayout layout = LayerLayout::of(layerOp);
    const Shape& filter = source.layer[layout.filter].shape();
    if (norm.input.shape().back() != filter[layout.outputAxis])
        return miss(source.reshapes.empty() ? node : source.reshapes.back(),
                    "it does not keep the channels as the last axis");

    for (const NodeRef reshape : source.reshapes)
        if (reshape.is(Op::BatchToSpaceND) && !movesWholePixels(reshape, filter[layout.outputAxis]))
            return miss(reshape, "it does not keep the channels as the last axis");
    castRoles(source, node, builder);
    applyAfter(norm, weights, filter, layout.outputAxis);
    GS_TRY(folded, weights.stored(builder, !norm.scale.empty()));
    // Runtimes before 2023 ignore a transposed convolution's activation.
    const Activation activation = node[attr::activation];
    const bool staysApart = layerOp == Op::TransposeConv && activation != Activation::None;
    Draft last = staysApart ? folded : folded.set(attr::activation, activation);
    ValueRef old = source.layer.result();
    for (const NodeRef reshape : source.reshapes)
        last = Draft(reshape).set(reshape::input, builder.addLike(std::exchange(old, reshape.result()), last));
    return builder.replace(node, staysApart ? activationOf(activation, builder.addLike(old, last)) : last);
}

const Rule mulIntoConv{
    .name = "mul-into-conv",
    .law = "conv(x, W, b) * s = conv(x, W*s, b*s)",
    .roots = {Op::Mul, Op::Div},
    .propose = foldIntoLayer<Op::Conv2D>,
    .example = R"(graph main(x: f32[1,4,4,3]) -> (y) {
  w = const f32[2,1,1,3] random(1)
  b = const f32[2] [0.5, 1]
  s = const f32[2] [2, -1]
  c = CONV_2D(x, w, b) stride_h=1 stride_w=1
  y = MUL(c, s)
})",
};

const Rule addIntoConv{
    .name = "add-into-conv",
    .law = "conv(x, W, b) + t = conv(x, W, b+t)",
    .roots = {Op::Add, Op::Sub},
    .propose = foldIntoLayer<Op::Conv2D>,
    .example = R"(graph main(x: f32[1,4,4,3]) -> (y) {
  w = const f32[2,1,1,3] random(1)
  b = const f32[2] [0.5, 1]
  t = const f32[2] [2, -1]
  c = CONV_2D(x, w, b) stride_h=1 stride_w=1
  y = ADD(c, t) fused_activation_function=RELU
})",
};

const Rule mulIntoDepthwise{
    .name = "mul-into-depthwise",
    .law = "depthwise(x, W, b) * s = depthwise(x, W*s, b*s)",
    .roots = {Op::Mul, Op::Div},
    .propose = foldIntoLayer<Op::DepthwiseConv2D>,
    .example = R"(graph main(x: f32[1,4,4,2]) -> (y) {
  w = const f32[1,2,2,2] random(1)
  b = const f32[2] [0.5, 1]
  s = const f32[2] [2, -4]
  c = DEPTHWISE_CONV_2D(x, w, b) stride_h=1 stride_w=1 depth_multiplier=1
  y = DIV(c, s)
})",
};

const Rule addIntoDepthwise{
    .name = "add-into-depthwise",
    .law = "depthwise(x, W, b) + t = depthwise(x, W, b+t)",
    .roots = {Op::Add, Op::Sub},
    .propose = foldIntoLayer<Op::DepthwiseConv2D>,
    .example = R"(graph main(x: f32[1,4,4,2]) -> (y) {
  w = const f32[1,2,2,2] random(1)
  b = const f32[2] [0.5, 1]
  t = const f32[2] [2, -4]
  c = DEPTHWISE_CONV_2D(x, w, b) stride_h=1 stride_w=1 depth_multiplier=1
  y = SUB(c, t)
})",
};

const Rule mulIntoTransposeConv{
    .name = "mul-into-transpose-conv",
    .law = "deconv(x, W, b) * s = deconv(x, W*s, b*s)",
    .roots = {Op::Mul, Op::Div},
    .propose = foldIntoLayer<Op::TransposeConv>,
    .example = R"(graph main(x: f32[1,2,2,3]) -> (y) {
  size = const i32[4] [1, 4, 4, 2]
  w = const f32[2,2,2,3] random(1)
  s = const f32[2] [2, -1]
  c = TRANSPOSE_CONV(size, w, x) stride_h=2 stride_w=2
  y = MUL(c, s)
})",
};

const Rule addIntoTransposeConv{
    .name = "add-into-transpose-conv",
    .law = "deconv(x, W, b) + t = deconv(x, W, b+t)",
    .roots = {Op::Add, Op::Sub},
    .propose = foldIntoLayer<Op::TransposeConv>,
    .example = R"(graph main(x: f32[1,2,2,3]) -> (y) {
  size = const i32[4] [1, 4, 4, 2]
  w = const f32[2,2,2,3] random(1)
  t = const f32[2] [2, -1]
  c = TRANSPOSE_CONV(size, w, x) stride_h=2 stride_w=2
  y = ADD(c, t) fused_activation_function=RELU
})",
};

const Rule mulIntoDense{
    .name = "mul-into-dense",
    .law = "dense(x, W, b) * s = dense(x, W*s, b*s)",
    .roots = {Op::Mul, Op::Div},
    .propose = foldIntoLayer<Op::FullyConnected>,
    .example = R"(graph main(x: f32[4,3]) -> (y) {
  w = const f32[2,3] random(1)
  s = const f32[2] [2, -1]
  shape = const i32[3] [2, 2, 2]
  d = FULLY_CONNECTED(x, w)
  r = RESHAPE(d, shape)
  y = MUL(s, r)
})",
};

const Rule addIntoDense{
    .name = "add-into-dense",
    .law = "dense(x, W, b) + t = dense(x, W, b+t)",
    .roots = {Op::Add, Op::Sub},
    .propose = foldIntoLayer<Op::FullyConnected>,
    .example = R"(graph main(x: f32[4,3]) -> (y) {
  w = const f32[2,3] random(1)
  t = const f32[2] [2, -1]
  d = FULLY_CONNECTED(x, w)
  y = SUB(t, d)
})",
};

} // namespace

Rules intoLayerRules() {
    return {&mulIntoConv,          &addIntoConv,          &mulIntoDepthwise, &addIntoDepthwise,
            &mulIntoTransposeConv, &addIntoTransposeConv, &mulIntoDense,     &addIntoDense};
}

} // namespace gs::passes
