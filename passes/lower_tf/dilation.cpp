// SpaceToBatch -> Conv -> BatchToSpace   becomes   a dilated Conv.
//
// A block of d sorts every d-th pixel into an image of its own. A plain filter there reads pixels that were d apart.

#include "passes/common/guards.h"
#include "passes/lower_tf/lowering.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Over a sequence, the convolution stands between an ExpandDims and a Squeeze, and sees an image of one row.
struct Detour {
    NodeRef spread, expand, conv, squeeze;
};

OrMiss<Detour> detourBefore(NodeRef gather) {
    Detour detour{.conv = gather.input().producer()};
    if (detour.conv.is(Op::Squeeze)) {
        detour.squeeze = detour.conv;
        detour.conv = detour.squeeze.input().producer();
    }
    if (detour.conv.is(Op::Conv2D, Op::DepthwiseConv2D))
        detour.spread = detour.conv[conv2d::input].producer();
    if (detour.squeeze && detour.spread.is(Op::ExpandDims)) {
        detour.expand = detour.spread;
        detour.spread = detour.expand.input().producer();
    }
    if (!detour.spread.is(Op::SpaceToBatchND) || bool(detour.squeeze) != bool(detour.expand))
        return unrelated(gather, "its input does not come from a convolution behind a SpaceToBatch");
    if (detour.squeeze) {
        const Ints dropped = detour.squeeze[attr::squeezeDims];
        if (!detour.expand[expandDims::axis].isConstant() ||
            axisIn(detour.expand.operation().integer(expandDims::axis), 4) != 1 || dropped.size() != 1 ||
            axisIn(dropped[0], 4) != 1)
            return unrelated(detour.conv, "its sequence is not laid out as a row");
    }
    return detour;
}

/// The block and the margins, for rows and columns.
OrMiss<std::pair<Ints, Ints>> blockingOf(NodeRef node, bool isSequence) {
    if (!node[blocks::shape].isConstant() || !node[blocks::margins].isConstant())
        return unrelated(node, "its block or its margins are computed while the model runs");
    Ints block = node.operation().integers(blocks::shape);
    Ints margins = node.operation().integers(blocks::margins);
    if (block.size() != (isSequence ? 1 : 2))
        return unrelated(node, "its block does not cover the axes that the filter slides along");
    block.insert(block.begin(), 2 - block.size(), 1);
    margins.insert(margins.begin(), 4 - margins.size(), 0);
    return std::pair(block, margins);
}

Outcome dilateInstead(NodeRef gather, Builder& builder) {
    GS_TRY(detour, detourBefore(gather));
    const auto [spread, expand, conv, squeeze] = detour;
    GS_TRY(spreading, blockingOf(spread, bool(squeeze)));
    GS_TRY(gathering, blockingOf(gather, bool(squeeze)));
    const Ints& block = spreading.first;
    Ints margins = spreading.second;
    std::ranges::transform(margins, gathering.second, margins.begin(), std::minus());
    if (block != gathering.first || std::ranges::min(margins) < 0)
        return unrelated(gather, "it has another block than the SpaceToBatch, or crops more than that pads");
    if (conv[attr::padding] != Padding::Valid || !conv[conv2d::filter].hasStaticShape() ||
        std::max({conv[attr::strideH], conv[attr::strideW], conv[attr::dilationH], conv[attr::dilationW]}) != 1)
        return unrelated(conv, "it pads, strides or dilates already");
    GS_CHECK(isFloat32(conv));
    for (const NodeRef node : {conv, squeeze ? squeeze : conv})
        if (!node.result().hasOneUse())
            return unrelated(node, "its result is also used elsewhere");
    builder.labelRole(spread, "spreads");
    builder.labelRole(conv, "convolution");

    Ints same;
    for (const std::size_t axis : {0, 1}) {
        const Dim reach = (conv[conv2d::filter].shape()[axis + 1] - 1) * block[axis];
        same.insert(same.end(), {reach / 2, reach - reach / 2});
    }
    ValueRef image = spread.input();
    if (expand)
        image = builder.add(Draft(Op::ExpandDims, {image, expand[expandDims::axis]}), "row");
    if (margins != same && margins != Ints(4))
        image = builder.add(Draft(Op::Pad, {image, lowering::imageMargins(margins, builder)}), "padded");
    const Draft dilated = Draft(conv)
                              .set(conv2d::input, image)
                              .set(attr::padding, margins == same ? Padding::Same : Padding::Valid)
                              .set(attr::dilationH, block[0])
                              .set(attr::dilationW, block[1]);
    return lowering::finishAs(
        gather, squeeze ? Draft(squeeze).set(unary::input, builder.add(dilated, "dilated")) : dilated, builder);
}

const Rule blocksIntoDilation{
    .name = "blocks-into-dilation",
    .law = "batch_to_space(conv(space_to_batch(x, d)), d) = conv(x), dilated by d",
    .roots = {Op::TfBatchToSpaceND},
    .propose = dilateInstead,
    .example = R"(graph main(x: f32[1,5,6,2]) -> (y) {
  block = const i32[2] [2, 2]
  margins = const i32[2,2] [2, 3, 2, 2]
  crops = const i32[2,2] [0, 1, 0, 0]
  w = const f32[3,3,3,2] random(1)
  b = const f32[3] random(2)
  spread = SPACE_TO_BATCH_ND(x, block, margins)
  c = CONV_2D(spread, w, b) padding=VALID stride_h=1 stride_w=1
  y = tf.BatchToSpaceND(c, block, crops)
})",
    .guards = Guards{"its input does not come from a convolution behind a SpaceToBatch",
                     "its block or its margins are computed while the model runs",
                     "it has another block than the SpaceToBatch, or crops more than that pads",
                     "it pads, strides or dilates already", "its result is also used elsewhere"} +
              float32Guards,
};

} // namespace

Rules dilationRules() {
    return {blocksIntoDilation};
}

} // namespace gs::passes
