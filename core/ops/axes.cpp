#include "core/ops/axes.h"

#include "core/ops/dialect.h"
#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>

namespace gs {
namespace {

ResultAxis axisIf(bool passes, std::size_t axis) {
    return passes ? ResultAxis(axis) : std::nullopt;
}

bool isAboutData(const Operation& op, AxisQuestion asked) {
    return asked.operand == op.dataSlot();
}

std::size_t rankOf(const Operation& op, AxisQuestion asked) {
    return op.shape(asked.operand).size();
}

/// These are the axes that the operator is told to work along, in rising order.
std::set<std::size_t> namedAxes(const Operation& op, std::size_t rank) {
    const std::optional<Slot> slot = info(op.node().op).slotWith(Parameter::Role::Axes);
    const Ints given = slot ? op.integers(*slot) : Ints{axisOf(op)};
    std::set<std::size_t> axes;
    for (const std::int64_t axis : given)
        axes.insert(axisIn(axis, rank));
    return axes;
}

ResultAxis without(const std::set<std::size_t>& dropped, std::size_t axis) {
    const auto droppedBefore = static_cast<std::size_t>(std::distance(dropped.begin(), dropped.lower_bound(axis)));
    return axisIf(!dropped.contains(axis), axis - droppedBefore);
}

ResultAxis linedUpAtEnd(const Operation& op, AxisQuestion asked) {
    return axisIf(!info(op.node().op).holdsGeometry(asked.operand), asked.axis + asked.resultRank - rankOf(op, asked));
}

ResultAxis linedUpAtStart(const Operation& /*op*/, AxisQuestion asked) {
    return asked.axis;
}

ResultAxis onlyBatch(const Operation& op, AxisQuestion asked) {
    return axisIf(isAboutData(op, asked) && asked.axis == 0, 0);
}

ResultAxis allButLast(const Operation& op, AxisQuestion asked) {
    return axisIf(isAboutData(op, asked) && asked.axis + 1 < rankOf(op, asked), asked.axis);
}

ResultAxis allButNamed(const Operation& op, AxisQuestion asked) {
    const bool isData = !info(op.node().op).holdsGeometry(asked.operand) && rankOf(op, asked) == asked.resultRank;
    return axisIf(isData && !namedAxes(op, asked.resultRank).contains(asked.axis), asked.axis);
}

ResultAxis ofConcatenation(const Operation& op, AxisQuestion asked) {
    return axisIf(asked.axis != axisIn(axisOf(op), asked.resultRank), asked.axis);
}

ResultAxis ofReduction(const Operation& op, AxisQuestion asked) {
    if (rankOf(op, asked) == asked.resultRank)
        return allButNamed(op, asked);
    return isAboutData(op, asked) ? without(namedAxes(op, rankOf(op, asked)), asked.axis) : std::nullopt;
}

ResultAxis aroundNewAxis(const Operation& op, AxisQuestion asked) {
    const std::size_t added = axisIn(axisOf(op), asked.resultRank);
    return axisIf(!info(op.node().op).holdsGeometry(asked.operand), asked.axis < added ? asked.axis : asked.axis + 1);
}

ResultAxis ofSqueeze(const Operation& op, AxisQuestion asked) {
    const Shape& shape = op.shape(unary::input);
    const Ints named = op[attr::squeezeDims];
    std::set<std::size_t> dropped;
    for (const std::int64_t axis : named)
        dropped.insert(axisIn(axis, shape.size()));
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
        if (named.empty() && shape[axis] == 1)
            dropped.insert(axis);
    return without(dropped, asked.axis);
}

ResultAxis ofTranspose(const Operation& op, AxisQuestion asked) {
    const Ints permutation = op.integers(transpose::permutation);
    for (std::size_t place = 0; place < permutation.size(); ++place)
        if (isAboutData(op, asked) && axisIn(permutation[place], permutation.size()) == asked.axis)
            return place;
    return std::nullopt;
}

ResultAxis ofPad(const Operation& op, AxisQuestion asked) {
    if (!isAboutData(op, asked))
        return std::nullopt;
    const Ints paddings = op.integers(pad::paddings, 2 * asked.resultRank);
    return axisIf(paddings[2 * asked.axis] == 0 && paddings[2 * asked.axis + 1] == 0, asked.axis);
}

ResultAxis ofTile(const Operation& op, AxisQuestion asked) {
    return axisIf(isAboutData(op, asked) && op.integers(tile::multiples, asked.resultRank)[asked.axis] == 1,
                  asked.axis);
}

ResultAxis ofSlice(const Operation& op, AxisQuestion asked) {
    return isAboutData(op, asked) ? sliceLayoutOf(op).axes[asked.axis].resultAxis : std::nullopt;
}

ResultAxis ofGather(const Operation& op, AxisQuestion asked) {
    const std::size_t rank = op.shape(gather::input).size();
    const std::size_t gathered = axisIn(axisOf(op), rank);
    const std::size_t batchAxes = rank - 1 + op.shape(gather::indices).size() - asked.resultRank;
    if (asked.operand == gather::indices)
        return asked.axis < batchAxes ? asked.axis : gathered + asked.axis - batchAxes;
    if (asked.operand != gather::input || asked.axis == gathered)
        return std::nullopt;
    return asked.axis < gathered ? asked.axis : asked.axis + asked.resultRank - rank;
}

ResultAxis ofGatherNd(const Operation& op, AxisQuestion asked) {
    const std::size_t rank = rankOf(op, asked);
    if (asked.operand == gather::indices)
        return axisIf(asked.axis + 1 < rank, asked.axis);
    const Shape& indices = op.shape(gather::indices);
    return axisIf(std::cmp_greater_equal(asked.axis, indices.back()), asked.axis + asked.resultRank - rank);
}

ResultAxis ofOneHot(const Operation& op, AxisQuestion asked) {
    return isAboutData(op, asked) ? aroundNewAxis(op, asked) : std::nullopt;
}

ResultAxis ofMatrixProduct(const Operation& op, AxisQuestion asked) {
    const std::size_t fromEnd = rankOf(op, asked) - asked.axis;
    if (fromEnd > 2)
        return asked.resultRank - fromEnd;
    const MatrixProduct product = op.dialect().matrixProduct(op.node());
    if (asked.operand == binary::lhs)
        return axisIf((fromEnd == 2) != product.transposesLeft, asked.resultRank - 2);
    return axisIf((fromEnd == 1) != product.transposesRight, asked.resultRank - 1);
}

ResultAxis ofRecurrent(const Operation& op, AxisQuestion asked) {
    const std::size_t batch = batchAxisOfSequence(op);
    const std::size_t inResult = asked.resultRank == 3 ? batch : 0;
    if (info(op.node().op).holdsState(asked.operand))
        return axisIf(asked.axis == 0, inResult);
    // No weights have three axes, but an auxiliary input does.
    return axisIf((isAboutData(op, asked) || rankOf(op, asked) == 3) && asked.axis == batch, inResult);
}

AxisRow axisRowOf(const Node& node) {
    using enum Op;
    using enum AxisSpelling;
    if (const std::optional<AxisRow> own = dialectOf(node).axisRow(node))
        return *own;
    const OpInfo& row = info(info(node.op).twin);
    if (row.has(Trait::PerChannel))
        return {onlyBatch};
    if (broadcastsOperands(node) && row.op != BatchMatMul)
        return {linedUpAtEnd, Unspoken};
    if (row.family == Family::Recurrent)
        return {ofRecurrent};
    if (row.infer == infer::reduce || row.infer == infer::argReduce || row.op == Unpack)
        return {ofReduction, Named};

    static const std::vector<std::pair<AxisRow, std::vector<Op>>> table{
        {{linedUpAtStart, Unspoken},
         {AddN, Cast, ComplexAbs, Dequantize, FakeQuant, Imag, Quantize, Real, Select, Identity, ZerosLike}},
        {{onlyBatch},
         {AveragePool2D, Conv2D, Conv3D, DepthToSpace, DepthwiseConv2D, EmbeddingLookup, InstanceNorm, L2Pool2D,
          MaxPool2D, RFFT2D, SpaceToDepth, TransposeConv}},
        {{onlyBatch, Image}, {ResizeBilinear, ResizeNearestNeighbor}},
        {{allButLast, Last},
         {FullyConnected, L2Normalization, LocalResponseNormalization, LogSoftmax, RmsNorm, Softmax}},
        {{allButLast}, {TopKV2}},
        {{allButNamed, Named}, {Cumsum, ReverseV2, Split, SplitV}},
        {{ofConcatenation, Named}, {Concatenation}},
        {{aroundNewAxis, Named}, {ExpandDims, Pack}},
        {{ofOneHot}, {OneHot}},
        {{ofSqueeze}, {Squeeze}},
        {{ofTranspose}, {Transpose}},
        {{ofPad, Rows}, {MirrorPad, Pad, PadV2}},
        {{ofTile, Rows}, {Tile}},
        {{ofSlice, Rows}, {Slice}},
        {{ofSlice, Masked}, {StridedSlice}},
        {{ofGather, Named}, {Gather}},
        {{ofGatherNd}, {GatherND}},
        {{ofMatrixProduct}, {BatchMatMul}},
    };
    for (const auto& [axisRow, operators] : table)
        if (std::ranges::count(operators, row.op) > 0)
            return axisRow;
    return {};
}

} // namespace

bool hasAxisRule(const Node& node) {
    return axisRowOf(node).rule != nullptr;
}

AxisSpelling axisSpellingOf(const Node& node) {
    return axisRowOf(node).spelling;
}

std::optional<std::size_t> resultAxisOf(const Operation& op, AxisQuestion question) {
    const auto rule = axisRowOf(op.node()).rule;
    const ResultAxis axis = rule ? rule(op, question) : std::nullopt;
    // A malformed node may give any answer.
    return axis && *axis < question.resultRank ? axis : std::nullopt;
}

bool broadcastsOperands(const Node& node) {
    const OpInfo& row = info(info(node.op).twin);
    return row.has(Trait::Elementwise) || row.infer == infer::broadcast || row.op == Op::SelectV2 ||
           row.op == Op::BroadcastTo || row.op == Op::BatchMatMul;
}

std::size_t batchAxisOfSequence(const Operation& op) {
    const bool isTimeMajor = op.actsAs(Op::GRU) || find(op.node(), attr::timeMajor).value_or(false);
    return isTimeMajor && op.shape(recurrent::input).size() == 3 ? 1 : 0;
}

} // namespace gs
