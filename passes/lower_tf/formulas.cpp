// Functions that TFLite lacks, spelled with those that it has.

#include "core/ops/tensorflow/attributes.h"
#include "passes/common/curves.h"
#include "passes/common/einsum.h"
#include "passes/lower_tf/lowering.h"

namespace gs::passes::lowering {

Outcome selu(NodeRef node, Builder& builder) {
    return finishAs(node, spellScaledElu(node.input(), {tf::seluScale, tf::seluAlpha}, builder), builder);
}

Outcome softplus(NodeRef node, Builder& builder) {
    return finishAs(node, spellSoftplus(node.input(), builder), builder);
}

Outcome softsign(NodeRef node, Builder& builder) {
    return finishAs(node, spellSoftsign(node.input(), builder), builder);
}

Outcome einsum(NodeRef node, Builder& builder) {
    GS_TRY(product, spellEinsum(node, builder));
    return finishAs(node, product, builder);
}

Outcome reciprocal(NodeRef node, Builder& builder) {
    return finishAs(node, Draft(Op::Div, {builder.scalar(1), node.input()}), builder);
}

Outcome divNoNan(NodeRef node, Builder& builder) {
    const ValueRef zero = builder.scalar(0);
    const ValueRef isZero = builder.add(Draft(Op::Equal, {node[binary::rhs], zero}), "is_zero");
    const ValueRef quotient = builder.add(Draft(Op::Div, node.operands()), "quotient");
    return finishAs(node, Draft(Op::SelectV2, {isZero, zero, quotient}), builder);
}

Outcome onesLike(NodeRef node, Builder& builder) {
    const ValueRef zeros = builder.add(Draft(Op::ZerosLike, {node.input()}), "zeros");
    const ValueRef one = zeros.element() == ElementType::Int32 ? builder.integer(1) : builder.scalar(1);
    return finishAs(node, Draft(Op::Add, {zeros, one}), builder);
}

} // namespace gs::passes::lowering
