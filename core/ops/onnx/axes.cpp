// What becomes of each axis in those of ONNX's operators that have no twin to tell.
#include "core/ops/onnx/dialect.h"
#include "core/ops/onnx/geometry.h"
#include "core/ops/onnx/inference.h"
#include "core/ops/onnx/integer_forms.h"
#include "core/ops/onnx/resampling.h"

#include <algorithm>

namespace gs::onnx {
namespace {

/// The data keeps the axis in its place if `passes` holds.
ResultAxis keptIf(bool passes, const Operation& op, AxisQuestion asked) {
    return passes && asked.operand == op.dataSlot() ? ResultAxis(asked.axis) : std::nullopt;
}

bool isAmong(const Ints& axes, std::size_t axis) {
    return std::ranges::count(axes, static_cast<Dim>(axis)) > 0;
}

ResultAxis behindDropped(const Ints& dropped, const Operation& op, AxisQuestion asked) {
    if (!keptIf(!isAmong(dropped, asked.axis), op, asked))
        return std::nullopt;
    return asked.axis - static_cast<std::size_t>(std::ranges::lower_bound(dropped, Dim(asked.axis)) - dropped.begin());
}

ResultAxis keepsAll(const Operation& op, AxisQuestion asked) {
    return keptIf(true, op, asked);
}

ResultAxis keepsBatch(const Operation& op, AxisQuestion asked) {
    return keptIf(asked.axis == 0, op, asked);
}

ResultAxis acrossWorkingAxes(const Operation& op, AxisQuestion asked) {
    if (op.shape(unary::input).size() != asked.resultRank)
        return behindDropped(workingAxesOf(op), op, asked);
    return keptIf(!isAmong(workingAxesOf(op), asked.axis), op, asked);
}

ResultAxis acrossSqueeze(const Operation& op, AxisQuestion asked) {
    return behindDropped(unitAxesOf(op), op, asked);
}

ResultAxis acrossUnsqueeze(const Operation& op, AxisQuestion asked) {
    for (const Dim added : unitAxesOf(op))
        asked.axis += std::cmp_less_equal(added, asked.axis) ? 1 : 0;
    return keepsAll(op, asked);
}

ResultAxis acrossFlatten(const Operation& op, AxisQuestion asked) {
    return keptIf(asked.axis == 0 && op[attr::axis] != 0, op, asked);
}

ResultAxis acrossTranspose(const Operation& op, AxisQuestion asked) {
    return static_cast<std::size_t>(inverseOf(orderOf(op)).at(asked.axis));
}

ResultAxis acrossSlice(const Operation& op, AxisQuestion asked) {
    return keptIf(!isAmong(slicedAxesOf(op), asked.axis), op, asked);
}

ResultAxis acrossPad(const Operation& op, AxisQuestion asked) {
    return keptIf(asked.operand == pad::input && marginsOf(op)[asked.axis] == Margin(), op, asked);
}

ResultAxis acrossResize(const Operation& op, AxisQuestion asked) {
    if (asked.operand != resize::input)
        return std::nullopt;
    // Sizes that are computed come from the shapes, which have the batch as it is.
    const auto stretches = ifKnown([&] { return stretchesOf(op); });
    return keptIf(stretches ? (*stretches)[asked.axis].changesNothing() : asked.axis == 0, op, asked);
}

ResultAxis acrossBroadcast(const Operation& op, AxisQuestion asked) {
    const std::size_t added = asked.resultRank - op.shape(asked.operand).size();
    return info(op.node().op).holdsGeometry(asked.operand) ? std::nullopt : ResultAxis(asked.axis + added);
}

ResultAxis acrossGather(const Operation& op, AxisQuestion asked) {
    const std::size_t gathered = axisIn(op[attr::axis], op.shape(gather::input).size());
    if (asked.operand == gather::indices)
        return gathered + asked.axis;
    if (asked.axis == gathered)
        return std::nullopt;
    return asked.axis < gathered ? asked.axis : asked.axis + op.shape(gather::indices).size() - 1;
}

ResultAxis acrossGemm(const Operation& op, AxisQuestion asked) {
    return keptIf(asked.axis == 0 && !op[key::transposeA], op, asked);
}

ResultAxis acrossMatMul(const Operation& op, AxisQuestion asked) {
    const Slot right = op.node().op == Op::OnnxMatMul ? binary::rhs : slot::secondIntegers;
    if ((asked.operand != binary::lhs && asked.operand != right) || op.shape(binary::lhs).size() < 2 ||
        op.shape(right).size() < 2)
        return std::nullopt;
    const std::size_t fromEnd = op.shape(asked.operand).size() - asked.axis;
    const bool isSummed = fromEnd == (asked.operand == binary::lhs ? 1 : 2);
    return isSummed ? std::nullopt : ResultAxis(asked.resultRank - fromEnd);
}

ResultAxis acrossAttention(const Operation& op, AxisQuestion asked) {
    const bool hasBatch = asked.operand != slot::mask || op.shape(slot::mask).size() == 4;
    return hasBatch && asked.axis == 0 ? ResultAxis(0) : std::nullopt;
}

ResultAxis acrossGridSample(const Operation& /*op*/, AxisQuestion asked) {
    return asked.axis == 0 ? ResultAxis(0) : std::nullopt;
}

ResultAxis acrossOneHot(const Operation& op, AxisQuestion asked) {
    asked.axis += axisIn(op[attr::axis], asked.resultRank) <= asked.axis ? 1 : 0;
    return keepsAll(op, asked);
}

ResultAxis acrossRecurrence(const Operation& op, AxisQuestion asked) {
    const bool hasBatchFirst = op[key::hasBatchFirst];
    const bool isSequence = asked.operand == recurrent::input || info(op.node().op).holdsState(asked.operand);
    const bool isBatch = isSequence ? asked.axis == (hasBatchFirst ? 0U : 1U) : asked.operand == slot::lengths;
    if (!isBatch)
        return std::nullopt;
    return hasBatchFirst ? 0 : asked.resultRank - 2;
}

} // namespace

std::optional<AxisRow> axisRowOf(const Node& node) {
    using enum Op;
    using enum AxisSpelling;
    if (info(node.op).infer == infer::onnx::reduce || info(node.op).infer == infer::onnx::argReduce)
        return AxisRow{acrossWorkingAxes, Named};

    static const std::vector<std::pair<AxisRow, std::vector<Op>>> table{
        {{keepsAll, Unspoken},
         {OnnxCastLike, OnnxDequantizeLinear, OnnxDropout, OnnxQLinearLeakyRelu, OnnxQLinearSigmoid,
          OnnxQuantizeLinear}},
        {{acrossBroadcast, Unspoken}, {OnnxExpand, OnnxQLinearAdd, OnnxQLinearMul}},
        {{keepsBatch},
         {OnnxAveragePool, OnnxConv, OnnxConvTranspose, OnnxDepthToSpace, OnnxGroupNormalization, OnnxLRN, OnnxMaxPool,
          OnnxQLinearAveragePool, OnnxQLinearConv, OnnxQLinearGlobalAveragePool, OnnxSpaceToDepth, OnnxSTFT}},
        {{acrossWorkingAxes, Named},
         {OnnxInstanceNormalization, OnnxLayerNormalization, OnnxLogSoftmax, OnnxLpNormalization, OnnxQLinearSoftmax,
          OnnxRMSNormalization, OnnxSoftmax, OnnxSplit, OnnxTopK}},
        {{acrossSqueeze}, {OnnxSqueeze}},
        {{acrossUnsqueeze}, {OnnxUnsqueeze}},
        {{acrossFlatten}, {OnnxFlatten}},
        {{acrossTranspose}, {OnnxTranspose}},
        {{acrossSlice, Rows}, {OnnxSlice}},
        {{acrossPad, Rows}, {OnnxPad}},
        {{acrossResize, Rows}, {OnnxResize, OnnxUpsample}},
        {{acrossGather}, {OnnxGather}},
        {{acrossGemm}, {OnnxGemm, OnnxQGemm}},
        {{acrossMatMul}, {OnnxMatMul, OnnxQLinearMatMul}},
        {{acrossAttention}, {OnnxAttention}},
        {{acrossGridSample}, {OnnxGridSample}},
        {{acrossOneHot}, {OnnxOneHot}},
        {{acrossRecurrence}, {OnnxGRU, OnnxLSTM, OnnxRNN}},
    };
    for (const auto& [row, operators] : table)
        if (std::ranges::count(operators, node.op) > 0)
            return row;
    return std::nullopt;
}

} // namespace gs::onnx
