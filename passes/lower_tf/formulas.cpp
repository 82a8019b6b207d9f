// Functions of single elements that TFLite lacks, spelled with those that it has.

#include "core/ops/tensorflow/attributes.h"
#include "passes/lower_tf/lowering.h"

namespace gs::passes::lowering {

Outcome selu(NodeRef node, Builder& builder) {
    const ValueRef x = node.input();
    const ValueRef below = builder.add(Draft(Op::Minimum, {x, builder.scalar(0)}), "below");
    const ValueRef curve = builder.add(Draft(Op::Elu, {below}), "curve");
    const ValueRef deepened = builder.add(Draft(Op::Mul, {curve, builder.scalar(tf::seluAlpha)}), "deepened");
    const ValueRef above = builder.add(Draft(Op::Relu, {x}), "above");
    const ValueRef both = builder.add(Draft(Op::Add, {above, deepened}), "both");
    return finishAs(node, Draft(Op::Mul, {both, builder.scalar(tf::seluScale)}), builder);
}

/// The plain log(1 + exp(x)) would overflow from 89 on.
Outcome softplus(NodeRef node, Builder& builder) {
    const ValueRef x = node.input();
    const ValueRef size = builder.add(Draft(Op::Abs, {x}), "size");
    const ValueRef decay = builder.add(Draft(Op::Exp, {builder.add(Draft(Op::Neg, {size}), "negated")}), "decay");
    const ValueRef raised = builder.add(Draft(Op::Add, {decay, builder.scalar(1)}), "raised");
    const ValueRef rough = builder.add(Draft(Op::Log, {raised}), "rough");
    // Adding 1 rounds a small decay away, which is all of the result far below zero. This puts it back.
    const ValueRef kept = builder.add(Draft(Op::Sub, {raised, builder.scalar(1)}), "kept");
    const ValueRef lost = builder.add(Draft(Op::Sub, {decay, kept}), "lost");
    const ValueRef bend =
        builder.add(Draft(Op::Add, {rough, builder.add(Draft(Op::Div, {lost, raised}), "correction")}), "bend");
    return finishAs(node, Draft(Op::Add, {builder.add(Draft(Op::Relu, {x}), "above"), bend}), builder);
}

Outcome softsign(NodeRef node, Builder& builder) {
    const ValueRef size = builder.add(Draft(Op::Abs, {node.input()}), "size");
    const ValueRef raised = builder.add(Draft(Op::Add, {size, builder.scalar(1)}), "raised");
    return finishAs(node, Draft(Op::Div, {node.input(), raised}), builder);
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
