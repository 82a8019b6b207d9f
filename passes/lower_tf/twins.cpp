// Operators that TFLite has too, with the same operands and nearly the same attributes.

#include "core/ops/infer/geometry.h"
#include "core/ops/permutation.h"
#include "core/ops/tensorflow/attributes.h"
#include "passes/common/guards.h"
#include "passes/common/joining.h"
#include "passes/lower_tf/lowering.h"

#include <algorithm>

namespace gs::passes::lowering {
namespace {

/// Those of the same name, with TensorFlow's defaults, and those that TFLite spells otherwise.
void translateAttributes(NodeRef node, Draft& draft) {
    const TableSpec* from = info(node.op()).options;
    const TableSpec* to = info(info(node.op()).twin).options;
    if (from && to)
        for (const FieldSpec& field : from->fields)
            if (const auto value = attributeIn(*node, field); value && to->find(field.name))
                draft.set(field.name, *value);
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
        draft.set(attr::castFrom, node.input().element()).set(attr::castTo, node[tf::castTo]);
}

OrMiss<void> meansTheSameInTfLite(NodeRef node) {
    if (const ValueRef divisor = node[binary::rhs];
        node.is(Op::TfRealDiv) && divisor.isConstant() && std::ranges::count(tensorOf(*divisor).as<float>(), 0.0F) > 0)
        return miss(node, "it divides by zero, which gives infinity in TensorFlow and the largest float in TFLite");
    if (node.is(Op::TfConcatV2, Op::TfGatherV2) && !node.operands().back().isConstant())
        return miss(node, "its axis is not a constant");
    if (node.is(Op::TfReverseV2) && (!node[reverse::axes].isConstant() || node[reverse::axes].shape() != Shape{1}))
        return miss(node, "it does not reverse one constant axis, which is all that every runtime takes");
    if (const ElementType index = node.result().element();
        node.is(Op::TfArgMax, Op::TfArgMin) && index != ElementType::Int32 && index != ElementType::Int64)
        return miss(node, "it gives {}, and TFLite only i32 or i64", info(index).name);
    if (node.is(Op::TfReshape) && node[reshape::shape].shape().size() != 1)
        return miss(node, "its shape is not a vector");
    if (node.is(Op::TfSplit, Op::TfUnpack) && node.result().element() == ElementType::Int64)
        return miss(node, "it works on i64, which TFLite's kernel does not take");
    return {};
}

/// The twin wants sizes and axes as int32, and some axes as an attribute.
std::vector<ValueRef> translateOperands(NodeRef node, Builder& builder) {
    std::vector<ValueRef> operands = node.operands();
    if (node.is(Op::TfConcatV2, Op::TfGatherV2))
        operands.pop_back();
    for (const Slot slot : IdRange<Slot>{operands.size()})
        if (info(node.op()).holdsGeometry(slot))
            operands[slot] = asIndices(operands[slot], builder);
    if (node.is(Op::TfReverseV2)) {
        const std::size_t axis = axisIn(axisOf(node.operation()), node.input().shape().size());
        operands[reverse::axes] = builder.integers({static_cast<Dim>(axis)});
    }
    return operands;
}

/// TFLite's kernel is wrong where it both transposes and broadcasts its first operand.
void transposeLeftMatrix(NodeRef node, Draft& product, Builder& builder) {
    const ValueRef left = node[binary::lhs];
    const Permutation order = lastTwoSwapped(left.shape().size());
    product.set(binary::lhs, builder.add(Draft(Op::Transpose, {left, builder.integers(order)}), "transposed"));
    product.set(attr::adjointX, false);
}

} // namespace

Outcome becomeTwin(NodeRef node, Builder& builder) {
    GS_CHECK(meansTheSameInTfLite(node));
    const bool reducesNothing = info(node.op()).family == Family::Reduction && sizeOf(node[reduce::axes].shape()) == 0;
    if (reducesNothing || (node.is(Op::TfAddN) && node->operands.size() == 1))
        return alias(node, builder);

    if (node.is(Op::TfExpandDims) && node[expandDims::axis].isConstant() &&
        node.input().element() != ElementType::Float32)
        return finishAs(node, withNewAxis(node.input(), axisOf(node.operation()), builder), builder);

    const std::vector<ValueRef> operands = translateOperands(node, builder);
    if (node.is(Op::TfConcatV2) && operands.size() > widestPortableConcat)
        return finishAs(node, joinParts(operands, axisOf(node.operation()), builder), builder);
    Draft draft(info(node.op()).twin, operands);
    translateAttributes(node, draft);
    if (node.is(Op::TfBatchMatMul, Op::TfBatchMatMulV2) && node[attr::adjointX])
        transposeLeftMatrix(node, draft, builder);
    if (!node.is(Op::TfReshape, Op::TfFill, Op::TfBroadcastTo))
        return finishAs(node, draft, builder);

    const ValueRef target = operands[*info(node.op()).slotWith(Parameter::Role::Geometry)];
    const std::optional<Shape> shape = tracedShape(target, builder);
    if (node.is(Op::TfReshape) && target.isConstant() && shape)
        draft = reshapeTo(builder, node.input(), *shape).value_or(draft);
    return finishAs(node, draft, builder, shape);
}

Outcome alias(NodeRef node, Builder& builder) {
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
        return miss(Remedy::Bypass, node, "it draws random numbers, as a dropout does in training");
    if (node.is(Op::TfErf, Op::TfErfc))
        return miss(node, "TFLite has it only as part of a GELU");
    if (!node.is(Op::TfUnknown))
        return miss(Remedy::Cut, node, "TFLite has no builtin operator for it");
    if (node->customCode.ends_with("PartitionedCall"))
        return miss(node, "it calls a function of the file's library, which Graphstep does not read");
    if (operatorNamed("tf." + node->customCode))
        return miss(node, "it has an attribute, or a value of one, that Graphstep does not know");
    return miss(Remedy::Cut, node, "Graphstep does not know this operator");
}

} // namespace gs::passes::lowering
