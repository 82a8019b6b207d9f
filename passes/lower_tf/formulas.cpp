// Functions of single elements that TFLite lacks, spelled with those that it has.

#include "core/ops/tensorflow.h"
#include "passes/lower_tf/lowering.h"

namespace gs::passes::lowering {

Outcome selu(NodeRef node, Builder& patch) {
    GS_CHECK(fitsTfLite(node));
    const ValueRef x = node[Slot{0}];
    const ValueRef below = patch.add(Draft(Op::Minimum, {x, patch.scalar(0)}), "below");
    const ValueRef curve = patch.add(Draft(Op::Elu, {below}), "curve");
    const ValueRef deepened = patch.add(Draft(Op::Mul, {curve, patch.scalar(tf::seluAlpha)}), "deepened");
    const ValueRef above = patch.add(Draft(Op::Relu, {x}), "above");
    const ValueRef both = patch.add(Draft(Op::Add, {above, deepened}), "both");
    return finishAs(node, Draft(Op::Mul, {both, patch.scalar(tf::seluScale)}), patch);
}

/// The plain log(1 + exp(x)) would overflow from 89 on.
Outcome softplus(NodeRef node, Builder& patch) {
    GS_CHECK(fitsTfLite(node));
    const ValueRef x = node[Slot{0}];
    const ValueRef size = patch.add(Draft(Op::Abs, {x}), "size");
    const ValueRef decay = patch.add(Draft(Op::Exp, {patch.add(Draft(Op::Neg, {size}), "negated")}), "decay");
    const ValueRef raised = patch.add(Draft(Op::Add, {decay, patch.scalar(1)}), "raised");
    const ValueRef bend = patch.add(Draft(Op::Log, {raised}), "bend");
    return finishAs(node, Draft(Op::Add, {patch.add(Draft(Op::Relu, {x}), "above"), bend}), patch);
}

Outcome softsign(NodeRef node, Builder& patch) {
    GS_CHECK(fitsTfLite(node));
    const ValueRef size = patch.add(Draft(Op::Abs, {node[Slot{0}]}), "size");
    const ValueRef raised = patch.add(Draft(Op::Add, {size, patch.scalar(1)}), "raised");
    return finishAs(node, Draft(Op::Div, {node[Slot{0}], raised}), patch);
}

Outcome reciprocal(NodeRef node, Builder& patch) {
    GS_CHECK(fitsTfLite(node));
    return finishAs(node, Draft(Op::Div, {patch.scalar(1), node[Slot{0}]}), patch);
}

Outcome divNoNan(NodeRef node, Builder& patch) {
    GS_CHECK(fitsTfLite(node));
    const ValueRef zero = patch.scalar(0);
    const ValueRef isZero = patch.add(Draft(Op::Equal, {node[Slot{1}], zero}), "is_zero");
    const ValueRef quotient = patch.add(Draft(Op::Div, node.operands()), "quotient");
    return finishAs(node, Draft(Op::SelectV2, {isZero, zero, quotient}), patch);
}

Outcome onesLike(NodeRef node, Builder& patch) {
    GS_CHECK(fitsTfLite(node, {ElementType::Float32, ElementType::Int32}));
    const ValueRef zeros = patch.add(Draft(Op::ZerosLike, {node[Slot{0}]}), "zeros");
    const ValueRef one = zeros.element() == ElementType::Int32 ? patch.integer(1) : patch.scalar(1);
    return finishAs(node, Draft(Op::Add, {zeros, one}), patch);
}

} // namespace gs::passes::lowering
