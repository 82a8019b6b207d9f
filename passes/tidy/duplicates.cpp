// What is computed twice is computed once.

#include "core/ops/dialect.h"
#include "core/ops/infer/geometry.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

bool sameOperand(const Model& model, ValueId a, ValueId b) {
    if (a == b || !a || !b)
        return a == b;
    const Value& x = model[a];
    const Value& y = model[b];
    return x.isPlainConstant() && y.isPlainConstant() && x.data == y.data && x.type == y.type &&
           x.quantization == y.quantization;
}

bool computesTheSame(const Model& model, const Node& a, const Node& b) {
    const auto sameResult = [&](ValueId x, ValueId y) {
        return model[x].type == model[y].type && model[x].quantization.sameMeaning(model[y].quantization) &&
               !model[y].isVariable;
    };
    // Outside TFLite, what an operator means may depend on its version.
    return a.op == b.op && (!needsLowering(a.op) || a.version == b.version) &&
           std::ranges::equal(a.operands, b.operands, [&](ValueId x, ValueId y) { return sameOperand(model, x, y); }) &&
           a.attributes == b.attributes && std::ranges::equal(a.results, b.results, sameResult) &&
           a.intermediates == b.intermediates && a.details.has("builtin_options") == b.details.has("builtin_options");
}

/// The first node that computes what this one does. It reads the same operands, so the least used one leads to it.
NodeId firstTwin(const Model& model, NodeId id) {
    constexpr std::size_t mostCandidates = 256;
    const Node& node = model[id];
    const auto cost = [&](ValueId operand) {
        return !operand ? std::pair{2, std::size_t{0}}
                        : std::pair{model[operand].data ? 1 : 0, model.uses(operand).size()};
    };
    const auto rarest = std::ranges::min_element(node.operands, {}, cost);
    if (rarest == node.operands.end() || !*rarest || model.uses(*rarest).size() > mostCandidates)
        return id;
    NodeId first = id;
    for (const Use& use : model.uses(*rarest))
        if (std::pair{model[use.node].order, use.node} < std::pair{model[first].order, first} &&
            computesTheSame(model, node, model[use.node]))
            first = use.node;
    return first;
}

Outcome reuseTwin(NodeRef node, Builder& builder) {
    const NodeRef twin =
        builder.ref(info(node.op()).effect == Effect::Pure ? firstTwin(builder.model(), node.id()) : node.id());
    if (twin == node)
        return unrelated(node, "nothing before it computes the same");
    builder.labelRole(twin, "original");
    builder.labelRole(node, "duplicate");
    const std::vector<ValueId> results = twin->results;
    for (std::size_t index = 0; index < results.size(); ++index) {
        GS_CHECK(builder.redirect(node.result(index), builder.ref(results[index])));
    }
    return builder.finishWithoutRoot();
}

struct Row {
    std::size_t axis;
    Dim index;
};

/// The row that the node takes, if it takes one whole and drops the axis.
std::optional<Row> rowTakenBy(const Model& model, const Node& node, ValueId source) {
    const auto isConstant = [&](ValueId id) { return id && model[id].isPlainConstant(); };
    if ((node.op != Op::Gather && node.op != Op::StridedSlice) || node.operands.size() < 2 ||
        node.operands[0] != source || !std::all_of(node.operands.begin() + 1, node.operands.end(), isConstant) ||
        touchesState(model, node))
        return std::nullopt;
    const Operation operation(model, node);
    const Shape& shape = operation.shape(operation.dataSlot());
    if (node.op == Op::Gather) {
        if (!operation.shape(gather::indices).empty() || operation[attr::batchDims] != 0)
            return std::nullopt;
        const Row row{axisIn(operation[attr::axis], shape.size()), operation.integer(gather::indices)};
        return row.index >= 0 && row.index < shape[row.axis] ? std::optional(row) : std::nullopt;
    }
    const auto shrunk = static_cast<std::uint32_t>(operation[attr::shrinkAxisMask]);
    const auto axis = static_cast<std::size_t>(std::countr_zero(shrunk));
    if (!std::has_single_bit(shrunk) || operation[attr::ellipsisMask] != 0 || operation[attr::newAxisMask] != 0 ||
        !isStatic(shape))
        return std::nullopt;
    const Selection selection = stridedSliceSelection(operation);
    if (selection.shape.size() + 1 != shape.size())
        return std::nullopt;
    for (std::size_t other = 0; other < shape.size(); ++other)
        if (other != axis && (selection.strides[other].count != shape[other] || selection.strides[other].step != 1))
            return std::nullopt;
    return Row{axis, selection.strides[axis].begin};
}

Outcome unpackInstead(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const ValueRef source = node.input();
    const auto own = source->type.shape ? rowTakenBy(model, *node, source.id()) : std::nullopt;
    if (!own || own->index != 0 || source->data)
        return unrelated(node, "it does not take the first row of a computed tensor");
    const Dim count = source.shape()[own->axis];
    if (count > std::ssize(model.uses(source.id())))
        return unrelated(node, "not every row of its input is taken");
    std::vector<NodeRef> takers(static_cast<std::size_t>(count));
    for (const NodeRef user : source.users())
        if (const auto row = rowTakenBy(model, model[user.id()], source.id());
            row && row->axis == own->axis && !takers[row->index])
            takers[row->index] = user;
    if (std::ranges::count(takers, NodeRef()) > 0 || takers[0] != node)
        return unrelated(node, "not every row of its input is taken");
    if (!isPackable(source.element()))
        return miss(node, "not every runtime can unpack {}", info(source.element()).name);
    GS_CHECK(hasTrueShape(node, source, builder));

    std::vector<ValueRef> rows;
    for (const NodeRef taker : takers) {
        GS_CHECK(sameScale(taker, taker.input(), taker.result()));
        // UNPACK compares scales even where they mean nothing, as on floats.
        if (!source->quantization.sameMeaning(taker.result()->quantization))
            return miss(taker, "it changes the scale or the zero point");
        rows.push_back(taker.result());
        builder.labelRole(taker, "takes a row");
        builder.erase(taker);
    }
    builder.define(rows,
                   Draft(Op::Unpack, {source}).set(attr::num, count).set(attr::axis, static_cast<Dim>(own->axis)));
    return builder.finish();
}

const Rule mergeTwins{
    .name = "merge-twins",
    .law = "f(x), f(x) = f(x), twice",
    .roots = {},
    .propose = reuseTwin,
    .example = R"(graph main(x: f32[4]) -> (y) {
  a = EXP(x)
  b = EXP(x)
  y = MUL(a, b)
})",
    .guards = Guards{"nothing before it computes the same"} + redirectGuards,
};

const Rule slicesIntoUnpack{
    .name = "slices-into-unpack",
    .law = "x[0], x[1], … = unpack(x)",
    .roots = {Op::Gather, Op::StridedSlice},
    .propose = unpackInstead,
    .example = R"(graph main(x: f32[2,3]) -> (y) {
  zero = const i32[] [0]
  one = const i32[] [1]
  a = GATHER(x, zero)
  b = GATHER(x, one)
  y = SUB(a, b)
})",
    .guards = Guards{"it does not take the first row of a computed tensor", "not every row of its input is taken",
                     "not every runtime can unpack {i64}"} +
              trueShapeGuards + scaleGuards,
};

} // namespace

Rules duplicateRules() {
    return {mergeTwins, slicesIntoUnpack};
}

} // namespace gs::passes
