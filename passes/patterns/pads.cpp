// Pad -> VALID convolution or pool   becomes   the same with SAME padding, where that pads just so.

#include "core/ir/elements.h"
#include "passes/common/guards.h"
#include "passes/common/images.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

bool padsWithConstant(NodeRef node) {
    return node && (info(node.op()).twin == Op::Pad || info(node.op()).twin == Op::PadV2);
}

double storedZeroOf(ValueRef value) {
    const Ints& zeroPoints = value->quantization.zeroPoint;
    return isFloat(value.element()) || zeroPoints.empty() ? 0 : static_cast<double>(zeroPoints[0]);
}

/// A Margins is what a Pad adds: a count before and one behind each axis, of one stored number.
struct Margins {
    Ints counts;
    double filler = 0;
};

OrMiss<Margins> marginsOf(NodeRef pad) {
    const ValueRef filler = pad[pad::value];
    if (!pad[pad::paddings].isConstant() || (filler && (!filler.isConstant() || !holdsNumbers(filler.element()))))
        return miss(pad, "what it adds is known only when the model runs");
    GS_CHECK(sameScale(pad, pad.input(), pad.result()));
    return Margins{pad.operation().integers(pad::paddings, 2 * pad.input().shape().size()),
                   filler ? toDouble(numberAt(filler.element(), *filler->data, 0)) : storedZeroOf(pad.result())};
}

double lowestStoredIn(ValueRef value, Builder& builder) {
    const NodeRef source = value.producer();
    const bool hasFusedRelu = source.has(Trait::FusesActivation) &&
                              (source.activation() == Activation::Relu || source.activation() == Activation::Relu6);
    if (hasFusedRelu || source.is(Op::Relu, Op::Relu6)) {
        builder.relyOn(source);
        return storedZeroOf(value);
    }
    switch (value.element()) {
    case ElementType::UInt8: return 0;
    case ElementType::Int8: return std::numeric_limits<std::int8_t>::min();
    case ElementType::Int16: return std::numeric_limits<std::int16_t>::min();
    default: return std::numeric_limits<float>::lowest();
    }
}

/// SAME pads a convolution with zeros, and a pool with nothing at all.
OrMiss<void> fillsAsSameDoes(NodeRef node, NodeRef pad, double filler, Builder& builder) {
    if (node.is(Op::AveragePool2D))
        return miss(node, "it counts the padding in its averages, and under SAME it would not");
    if (node.is(Op::MaxPool2D) && !(filler <= lowestStoredIn(pad.input(), builder)))
        return miss(pad, "what it adds may be larger than the data, and under SAME a MaxPool would not see it");
    if (!node.is(Op::MaxPool2D) && filler != storedZeroOf(pad.result()))
        return miss(pad, "it pads with another number than zero");
    return {};
}

/// Where the number of steps is known, padding at the end that no step reaches does not matter.
bool padsAsSame(const Window& valid, Dim extent, Dim before, Dim after) {
    const Window same = slide(extent, valid, Padding::Same);
    const bool endsAlike = same.steps == dynamicDim ? same.paddingAfter == after : same.steps == valid.steps;
    return hasKnownPadding(same) && same.paddingBefore == before && endsAlike;
}

Outcome padIntoLayer(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const std::optional<Lift> lift = Lift::of(node.input().producer(), model);
    const NodeRef pad = (lift ? lift->node : node).input().producer();
    if (!padsWithConstant(pad) || node[attr::padding] != Padding::Valid ||
        dialectOf(*node).channelOrder(*node) != ChannelOrder::Last)
        return unrelated(node, "it is not a VALID convolution or pool behind a Pad");
    GS_TRY(margins, marginsOf(pad));
    Ints& counts = margins.counts;
    Shape image = pad.input().shape();
    if (lift) {
        image.insert(image.begin() + static_cast<std::ptrdiff_t>(lift->axis), 1);
        counts.insert(counts.begin() + static_cast<std::ptrdiff_t>(2 * lift->axis), 2, 0);
    }
    const auto windowOf = info(node.op()).family == Family::Layer ? convolutionWindowOf : poolWindowOf;
    const auto [rows, columns] = windowOf(node.operation(), node.input().shape());
    if (counts[0] + counts[1] + counts[6] + counts[7] > 0 || !padsAsSame(rows, image[1], counts[2], counts[3]) ||
        !padsAsSame(columns, image[2], counts[4], counts[5]))
        return miss(pad, "its padding is not what SAME would add");
    if (sameWouldMislead(node.op(), {slide(image[1], rows, Padding::Same), slide(image[2], columns, Padding::Same)},
                         image))
        return miss(node, "its filter stops short of the image's end, where XNNPACK gets SAME wrong");
    GS_CHECK(fillsAsSameDoes(node, pad, margins.filler, builder));
    if (lift || rows.stride * columns.stride > 1) {
        GS_CHECK(hasTrueShape(node, pad.input(), builder));
    }

    builder.labelRole(pad, "pads as SAME does");
    ValueRef input = pad.input();
    if (lift) {
        GS_TRY(lifted, lift->appliedTo(input, builder));
        input = builder.addLike(node.input(), lifted);
    }
    return builder.replace(node, Draft(node).set(conv2d::input, input).set(attr::padding, Padding::Same));
}

std::vector<Op> paddingLayers() {
    std::vector<Op> layers = withUnsavedTwins({Op::Conv2D, Op::DepthwiseConv2D});
    layers.insert(layers.end(), {Op::MaxPool2D, Op::AveragePool2D});
    return layers;
}

Outcome mergeTwoPads(NodeRef node, Builder& builder) {
    const NodeRef earlier = node.input().producer();
    if (!earlier.is(Op::Pad, Op::PadV2))
        return unrelated(node, "its input does not come from another Pad");
    GS_TRY(first, marginsOf(earlier));
    GS_TRY(second, marginsOf(node));
    if (first.filler != second.filler || std::signbit(first.filler) != std::signbit(second.filler))
        return miss(node, "it pads with another number than the Pad before it");
    GS_CHECK(usedOnce(earlier));
    std::vector<std::int32_t> counts;
    std::ranges::transform(first.counts, second.counts, std::back_inserter(counts),
                           [](Dim one, Dim other) { return saturateIndex(one + other); });
    const Tensor paddings{{ElementType::Int32, node[pad::paddings].shape()}, Bytes::from(std::move(counts))};
    builder.labelRole(earlier, "first pad");
    builder.labelRole(node, "second pad");
    return builder.replace(node, Draft(node)
                                     .set(pad::input, earlier.input())
                                     .set(pad::paddings, builder.constant(builder.scopeName("paddings"), paddings)));
}

const Rule padIntoSame{
    .name = "pad-into-same",
    .law = "conv(pad(x), VALID) = conv(x, SAME), where SAME pads just so",
    .roots = paddingLayers(),
    .propose = padIntoLayer,
    .example = R"(graph main(x: f32[1,4,4,2]) -> (y) {
  p = const i32[4,2] [0, 0, 0, 1, 0, 1, 0, 0]
  w = const f32[1,3,3,2] random(1)
  b = const f32[1] [0.5]
  padded = PAD(x, p)
  y = CONV_2D(padded, w, b) padding=VALID stride_h=2 stride_w=2
})",
    .guards = Guards{"it is not a VALID convolution or pool behind a Pad",
                     "what it adds is known only when the model runs", "its padding is not what SAME would add",
                     "its filter stops short of the image's end, where XNNPACK gets SAME wrong",
                     "it counts the padding in its averages, and under SAME it would not",
                     "what it adds may be larger than the data, and under SAME a MaxPool would not see it",
                     "it pads with another number than zero"} +
              scaleGuards + trueShapeGuards,
};

const Rule mergePads{
    .name = "merge-pads",
    .law = "pad(pad(x, a), b) = pad(x, a + b)",
    .roots = {Op::Pad, Op::PadV2},
    .propose = mergeTwoPads,
    .example = R"(graph main(x: f32[2,3]) -> (y) {
  rows = const i32[2,2] [1, 0, 0, 0]
  columns = const i32[2,2] [0, 0, 1, 2]
  p = PAD(x, rows)
  y = PAD(p, columns)
})",
    .guards = Guards{"its input does not come from another Pad", "what it adds is known only when the model runs",
                     "it pads with another number than the Pad before it"} +
              scaleGuards + usedOnceGuards,
};

} // namespace

Rules samePaddingRules() {
    return {padIntoSame};
}

Rules padChainRules() {
    return {mergePads};
}

} // namespace gs::passes
