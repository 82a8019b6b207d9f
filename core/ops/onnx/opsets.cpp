#include "core/ops/onnx/opsets.h"

#include "core/ops/onnx/attributes.h"

#include <algorithm>

namespace gs::onnx {
namespace {

constexpr std::int32_t never = std::numeric_limits<std::int32_t>::max();

/// These operators came after the oldest operator set.
const std::map<std::int32_t, std::vector<Op>> newcomers{
    {8, {Op::OnnxExpand}},
    {9, {Op::OnnxConstantOfShape, Op::OnnxErf, Op::OnnxIsNaN, Op::OnnxOneHot, Op::OnnxSign, Op::OnnxWhere}},
    {10,
     {Op::OnnxDequantizeLinear, Op::OnnxIsInf, Op::OnnxMod, Op::OnnxQLinearConv, Op::OnnxQLinearMatMul,
      Op::OnnxQuantizeLinear, Op::OnnxResize}},
    {11, {Op::OnnxCumSum, Op::OnnxGatherElements, Op::OnnxGatherND, Op::OnnxRange, Op::OnnxRound, Op::OnnxScatterND}},
    {12, {Op::OnnxCelu, Op::OnnxEinsum, Op::OnnxGreaterOrEqual, Op::OnnxLessOrEqual}},
    {14, {Op::OnnxHardSwish, Op::OnnxTrilu}},
    {15, {Op::OnnxCastLike}},
    {16, {Op::OnnxGridSample}},
    {17, {Op::OnnxLayerNormalization, Op::OnnxSTFT}},
    {18, {Op::OnnxGroupNormalization, Op::OnnxMish}},
    {20, {Op::OnnxGelu}},
    {23, {Op::OnnxAttention, Op::OnnxRMSNormalization}},
    {24, {Op::OnnxSwish}},
};

/// An OpsetChange is what an operator set did to an operator.
struct OpsetChange {
    Op op;
    std::int32_t opset;
    std::vector<std::string_view> attributes;
};

/// These attributes became operands.
const std::vector<OpsetChange> movedAttributes{
    {Op::OnnxUpsample, 9, {"scales"}},
    {Op::OnnxSlice, 10, {"starts", "ends", "axes"}},
    {Op::OnnxTopK, 10, {"k"}},
    {Op::OnnxClip, 11, {"min", "max"}},
    {Op::OnnxPad, 11, {"pads", "value"}},
    {Op::OnnxDropout, 12, {"ratio"}},
    {Op::OnnxReduceSum, 13, {"axes"}},
    {Op::OnnxSplit, 13, {"split"}},
    {Op::OnnxSqueeze, 13, {"axes"}},
    {Op::OnnxUnsqueeze, 13, {"axes"}},
};

/// The last rows are for operators that share a table of attributes.
const std::vector<OpsetChange> addedAttributes{
    {Op::OnnxAveragePool, 10, {"ceil_mode"}},
    {Op::OnnxMaxPool, 10, {"ceil_mode", "dilations"}},
    {Op::OnnxDepthToSpace, 11, {"mode"}},
    {Op::OnnxResize, 11, {"coordinate_transformation_mode", "nearest_mode", "cubic_coeff_a", "exclude_outside"}},
    {Op::OnnxTopK, 11, {"largest", "sorted"}},
    {Op::OnnxArgMax, 12, {"select_last_index"}},
    {Op::OnnxArgMin, 12, {"select_last_index"}},
    {Op::OnnxGatherND, 12, {"batch_dims"}},
    {Op::OnnxGRU, 14, {"layout"}},
    {Op::OnnxLSTM, 14, {"layout"}},
    {Op::OnnxRNN, 14, {"layout"}},
    {Op::OnnxReshape, 14, {"allowzero"}},
    {Op::OnnxShape, 15, {"start", "end"}},
    {Op::OnnxScatterND, 16, {"reduction"}},
    {Op::OnnxResize, 18, {"antialias", "axes", "keep_aspect_ratio_policy"}},
    {Op::OnnxSplit, 18, {"num_outputs"}},
    {Op::OnnxAveragePool, 19, {"dilations"}},
    {Op::OnnxCastLike, never, {"to"}},
    {Op::OnnxLSTM, never, {"linear_before_reset"}},
    {Op::OnnxMaxPool, never, {"count_include_pad"}},
    {Op::OnnxRNN, never, {"linear_before_reset"}},
};

/// From these operator sets on, the same spelling means something else.
const std::map<Op, std::int32_t> newMeanings{{Op::OnnxDropout, 10},
                                             {Op::OnnxResize, 11},
                                             {Op::OnnxSoftmax, 13},
                                             {Op::OnnxLogSoftmax, 13},
                                             {Op::OnnxGroupNormalization, opsetOfChannelScales}};

std::optional<OpsetChange> moveOf(const Node& node) {
    if (const auto row = std::ranges::find(movedAttributes, node.op, &OpsetChange::op); row != movedAttributes.end())
        return *row;
    if (find(node, key::noAxesMeansNone))
        return OpsetChange{node.op, 18, {"axes"}};
    return std::nullopt;
}

std::optional<std::string_view> firstGivenOf(const OpsetChange& change, const Node& node) {
    const auto given =
        std::ranges::find_if(change.attributes, [&](std::string_view name) { return node.attributes.has(name); });
    return given == change.attributes.end() ? std::nullopt : std::optional(*given);
}

} // namespace

std::int32_t firstOpsetOf(Op op) {
    for (const auto& [opset, ops] : newcomers)
        if (std::ranges::count(ops, op) > 0)
            return opset;
    return oldestOpset;
}

std::optional<std::string> whyNotIn(std::int32_t opset, const Node& node) {
    if (const auto change = newMeanings.find(node.op);
        change != newMeanings.end() && (opset < change->second) != (opsetOf(node) < change->second))
        return fmt::format("its meaning changed in operator set {}", change->second);
    if (const std::optional<OpsetChange> move = moveOf(node)) {
        if (const auto given = firstGivenOf(*move, node); given && opset >= move->opset)
            return fmt::format("its {} must be an operand from operator set {} on", *given, move->opset);
        if (node.operands.size() > 1 && opset < move->opset)
            return fmt::format("its {} must be an attribute before operator set {}", move->attributes[0], move->opset);
    }
    for (const OpsetChange& change : addedAttributes)
        if (const auto given = firstGivenOf(change, node); given && change.op == node.op && opset < change.opset)
            return fmt::format("it has no attribute {} there", *given);
    return std::nullopt;
}

} // namespace gs::onnx
