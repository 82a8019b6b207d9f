// SpaceToBatch -> Conv -> BatchToSpace   becomes   a dilated Conv.
//
// A block of d sorts every d-th pixel into an image of its own. A plain filter there reads pixels that were d apart.

#include "passes/common/guards.h"
#include "passes/common/images.h"
#include "passes/patterns/terms.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Over a sequence, the convolution stands between two reshapes, and sees an image of one row or one column.
struct Detour {
    NodeRef spread;
    std::optional<Lift> expand;
    NodeRef conv;
    std::optional<Lift> squeeze;
};

OrMiss<Detour> detourBefore(NodeRef gather, const Model& model) {
    Detour detour{.squeeze = Lift::of(gather.input().producer(), model)};
    detour.conv = (detour.squeeze ? detour.squeeze->node : gather).input().producer();
    if (detour.conv.is(Op::Conv2D, Op::DepthwiseConv2D)) {
        detour.expand = detour.squeeze ? Lift::of(detour.conv.input().producer(), model) : std::nullopt;
        detour.spread = (detour.expand ? detour.expand->node : detour.conv).input().producer();
    }
    const bool isPaired = !detour.squeeze || (detour.expand && detour.expand->axis == detour.squeeze->axis);
    if (!detour.spread.is(Op::SpaceToBatchND) || !isPaired)
        return unrelated(gather, "its input does not come from a convolution behind a SpaceToBatch");
    return detour;
}

/// A Blocking has a block and two margins for the rows, and the same for the columns.
struct Blocking {
    Ints block;
    Ints margins;
};

OrMiss<Blocking> blockingOf(NodeRef node, const std::optional<Lift>& lift) {
    if (!node[blocks::shape].isConstant() || !node[blocks::margins].isConstant())
        return miss(node, "its block or its margins are computed while the model runs");
    Blocking blocking{node.operation().integers(blocks::shape), node.operation().integers(blocks::margins)};
    if (blocking.block.size() != (lift ? 1 : 2))
        return unrelated(node, "its block does not cover the axes that the filter slides along");
    if (lift) {
        blocking.block.insert(lift->axis == 1 ? blocking.block.begin() : blocking.block.end(), 1);
        blocking.margins.insert(lift->axis == 1 ? blocking.margins.begin() : blocking.margins.end(), 2, 0);
    }
    return blocking;
}

OrMiss<void> canBeDilated(const Detour& detour, NodeRef gather) {
    const NodeRef conv = detour.conv;
    if (conv[attr::padding] != Padding::Valid || !conv[conv2d::filter].hasStaticShape() ||
        std::max({conv[attr::strideH], conv[attr::strideW], conv[attr::dilationH], conv[attr::dilationW]}) != 1)
        return miss(conv, "it pads, strides or dilates already");
    if (conv.input().element() == ElementType::Float32 && conv[conv2d::filter].element() != ElementType::Float32)
        return miss(conv, "it is a hybrid layer, which quantizes each image of the batch by itself");
    GS_CHECK(sameScale(detour.spread, detour.spread.input(), detour.spread.result()));
    GS_CHECK(sameScale(gather, conv.result(), gather.result()));
    GS_CHECK(usedOnce(conv));
    return detour.squeeze ? usedOnce(detour.squeeze->node) : OrMiss<void>();
}

Outcome dilateInstead(NodeRef gather, Builder& builder) {
    GS_TRY(detour, detourBefore(gather, builder.model()));
    const auto& [spread, expand, conv, squeeze] = detour;
    GS_TRY(spreading, blockingOf(spread, squeeze));
    GS_TRY(gathering, blockingOf(gather, squeeze));
    const Ints& block = spreading.block;
    Ints margins = spreading.margins;
    std::ranges::transform(margins, gathering.margins, margins.begin(), std::minus());
    if (block != gathering.block || std::ranges::min(margins) < 0)
        return miss(gather, "it has another block than the SpaceToBatch, or crops more than that pads");
    GS_CHECK(canBeDilated(detour, gather));
    builder.labelRole(spread, "spreads");
    builder.labelRole(conv, "convolution");

    Ints same;
    for (const std::size_t axis : {0, 1}) {
        const Dim reach = (conv[conv2d::filter].shape()[axis + 1] - 1) * block[axis];
        same.insert(same.end(), {reach / 2, reach - reach / 2});
    }
    ValueRef image = spread.input();
    if (expand) {
        GS_TRY(lifted, expand->appliedTo(image, builder));
        image = builder.add(lifted, "row");
    }
    if (margins != same && margins != Ints(4))
        image = builder.add(Draft(Op::Pad, {image, imageMargins(margins, builder)}), "padded");
    const Draft dilated = Draft(conv)
                              .set(conv2d::input, image)
                              .set(attr::padding, margins == same ? Padding::Same : Padding::Valid)
                              .set(attr::dilationH, block[0])
                              .set(attr::dilationW, block[1]);
    if (!squeeze)
        return replaceRoot(dilated, builder);
    GS_TRY(sequence, squeeze->appliedTo(builder.addLike(conv.result(), dilated), builder));
    return replaceRoot(sequence, builder);
}

const Rule blocksIntoDilation{
    .name = "blocks-into-dilation",
    .law = "batch_to_space(conv(space_to_batch(x, d)), d) = conv(x), dilated by d",
    .roots = withUnsavedTwins({Op::BatchToSpaceND}),
    .propose = dilateInstead,
    .example = R"(graph main(x: f32[1,5,6,2]) -> (y) {
  block = const i32[2] [2, 2]
  margins = const i32[2,2] [2, 3, 2, 2]
  crops = const i32[2,2] [0, 1, 0, 0]
  w = const f32[3,3,3,2] random(1)
  b = const f32[3] random(2)
  spread = SPACE_TO_BATCH_ND(x, block, margins)
  c = CONV_2D(spread, w, b) padding=VALID stride_h=1 stride_w=1
  y = BATCH_TO_SPACE_ND(c, block, crops)
})",
    .guards = Guards{"its input does not come from a convolution behind a SpaceToBatch",
                     "its block or its margins are computed while the model runs",
                     "it has another block than the SpaceToBatch, or crops more than that pads",
                     "it pads, strides or dilates already",
                     "it is a hybrid layer, which quantizes each image of the batch by itself"} +
              scaleGuards + usedOnceGuards + reshapeGuards,
};

} // namespace

Rules dilationRules() {
    return {blocksIntoDilation};
}

} // namespace gs::passes
