// Operators that TFLite has too, with the same operands and nearly the same attributes.

#include "core/ops/infer/geometry.h"
#include "core/ops/tensorflow.h"
#include "passes/common/guards.h"
#include "passes/lower_tf/lowering.h"

#include <algorithm>
#include <numeric>

namespace gs::passes::lowering {
namespace {

bool holdsIndices(NodeRef node, std::size_t slot) {
    static constexpr auto names =
        std::to_array<std::string_view>({"axes", "axis", "begin", "block", "crops", "end", "multiples", "paddings",
                                         "perm", "shape", "size", "sizes", "strides"});
    return std::ranges::count(names, parameterName(info(node.op()).operands, slot)) > 0;
}

/// Those of the same name, with TensorFlow's defaults, and those that TFLite spells otherwise.
void translateAttributes(NodeRef node, Draft& draft) {
    const TableSpec* from = info(node.op()).options;
    const TableSpec* to = info(info(node.op()).twin).options;
    for (const FieldSpec& field : from&& to ? std::span(from->fields) : std::span<const FieldSpec>()) {
        if (const auto value = attributeIn(*node, field); value && to->find(field.name))
            draft.set(field.name, *value);
    }
    const Operation operation = node.operation();
    if (node.is(Op::TfSoftmax))
        draft.set(attr::beta, 1);
    if (node.is(Op::TfLRN))
        draft.set(attr::radius, node[tf::depthRadius]);
    if (node.is(Op::TfPack))
        draft.set(attr::valuesCount, std::ssize(node->operands));
    if (node.is(Op::TfSplit, Op::TfSplitV))
        draft.set(attr::numSplits, node[tf::numSplit]);
    if (node.is(Op::TfConcatV2, Op::TfGatherV2))
        draft.set(attr::axis, axisOf(operation));
    if (node.is(Op::TfCast))
        draft.set(attr::castFrom, operation.element(0)).set(attr::castTo, node[tf::castTo]);
}

OrMiss<void> meansTheSameInTfLite(NodeRef node) {
    if (const ValueRef divisor = node[Slot{1}];
        node.is(Op::TfRealDiv) && divisor.isConstant() && std::ranges::count(tensorOf(*divisor).as<float>(), 0.0F) > 0)
        return miss(node, "it divides by zero, which gives infinity in TensorFlow and the largest float in TFLite");
    if (node.is(Op::TfConcatV2, Op::TfGatherV2) && !node.operands().back().isConstant())
        return miss(node, "its axis is not a constant");
    if (node.is(Op::TfReverseV2) && (!node[Slot{1}].isConstant() || node[Slot{1}].shape() != Shape{1}))
        return miss(node, "it does not reverse one constant axis, which is all that every runtime takes");
    if (node.is(Op::TfReshape) && node[reshape::shape].shape().size() != 1)
        return miss(node, "its shape is not a vector");
    if (node.is(Op::TfSplit, Op::TfUnpack) && node.result().element() == ElementType::Int64)
        return miss(node, "it works on i64, which TFLite's kernel does not take");
    return {};
}

Outcome becomeTwin(NodeRef node, Builder& builder, std::initializer_list<ElementType> elements) {
    GS_CHECK(fitsTfLite(node, elements));
    GS_CHECK(meansTheSameInTfLite(node));
    std::vector<ValueRef> operands = node.operands();
    const bool reducesNothing = info(node.op()).family == Family::Reduction && sizeOf(operands[1].shape()) == 0;
    if (reducesNothing || (node.is(Op::TfAddN) && operands.size() == 1))
        return alias(node, builder);
    if (node.is(Op::TfConcatV2, Op::TfGatherV2))
        operands.pop_back();
    for (std::size_t slot = 0; slot < operands.size(); ++slot)
        if (holdsIndices(node, slot))
            operands[slot] = asIndices(operands[slot], builder);
    if (node.is(Op::TfReverseV2))
        operands[1] =
            builder.integers({static_cast<Dim>(axisIn(node.operation().integer(1), operands[0].shape().size()))});
    Draft draft(info(node.op()).twin, operands);
    translateAttributes(node, draft);
    // TFLite's kernel is wrong where it both transposes and broadcasts its first operand.
    if (node.is(Op::TfBatchMatMul, Op::TfBatchMatMulV2) && node[attr::adjointX]) {
        Ints order(operands[0].shape().size());
        std::iota(order.begin(), order.end(), 0);
        std::swap(order.end()[-1], order.end()[-2]);
        draft.set(Slot{0}, builder.add(Draft(Op::Transpose, {operands[0], builder.integers(order)}), "transposed"))
            .set(attr::adjointX, false);
    }
    if (!node.is(Op::TfReshape, Op::TfFill, Op::TfBroadcastTo))
        return finishAs(node, draft, builder);
    const ValueRef target = operands[node.is(Op::TfFill) ? 0 : 1];
    const std::optional<Shape> shape = tracedShape(target, builder);
    if (node.is(Op::TfReshape) && target.isConstant() && shape)
        draft = reshapeTo(builder, operands[0], *shape).value_or(draft);
    return finishAs(node, draft, builder, shape);
}

} // namespace

Outcome floatTwin(NodeRef node, Builder& builder) {
    return becomeTwin(node, builder, {ElementType::Float32});
}

Outcome numberTwin(NodeRef node, Builder& builder) {
    return becomeTwin(node, builder, {ElementType::Float32, ElementType::Int32, ElementType::Int64});
}

Outcome integerTwin(NodeRef node, Builder& builder) {
    return becomeTwin(node, builder, {ElementType::Int32});
}

Outcome boolTwin(NodeRef node, Builder& builder) {
    return becomeTwin(node, builder, {ElementType::Bool});
}

Outcome anyTwin(NodeRef node, Builder& builder) {
    using enum ElementType;
    return becomeTwin(node, builder, {Float32, Int32, Int64, UInt8, Int8, Bool});
}

Outcome alias(NodeRef node, Builder& builder) {
    GS_CHECK(fitsTfLite(node, {}));
    const std::vector<ValueRef> results = node.results();
    const std::vector<ValueRef> inputs = node.operands();
    for (std::size_t index = 0; index < results.size(); ++index)
        if (results[index].isPinned() && results[index]->type.shape != inputs[index]->type.shape)
            builder.refine(results[index], inputs[index].shape());
    builder.labelRole(node, "changes nothing");
    builder.assign(results, inputs);
    return builder.finishWithoutRoot();
}

Outcome explainOther(NodeRef node, Builder& /*builder*/) {
    if (node.is(Op::TfRandomUniform))
        return miss(node, "it draws random numbers, as a dropout does in training. Bypass that");
    if (node.is(Op::TfErf, Op::TfErfc))
        return miss(node, "TFLite has it only as part of a GELU");
    if (!node.is(Op::TfUnknown))
        return miss(node, "TFLite has no builtin operator for it. Cut the front end off, with --inputs");
    if (node->customCode.ends_with("PartitionedCall"))
        return miss(node, "it calls a function of the file's library, which Graphstep does not read");
    if (operatorNamed("tf." + node->customCode))
        return miss(node, "it has an attribute, or a value of one, that Graphstep does not know");
    return miss(node, "Graphstep does not know this operator. --inputs and --outputs can cut it off");
}

} // namespace gs::passes::lowering
