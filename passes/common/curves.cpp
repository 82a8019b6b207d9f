#include "passes/common/curves.h"

namespace gs::passes {

Draft spellScaledElu(ValueRef x, ScaledElu curve, Builder& builder) {
    ValueRef below = builder.add(Draft(Op::Minimum, {builder.scalar(0), x}), "below");
    if (curve.width != 1)
        below = builder.add(Draft(Op::Mul, {below, builder.scalar(1 / curve.width)}), "widened");
    const ValueRef bent = builder.add(Draft(Op::Elu, {below}), "curve");
    const ValueRef deepened = builder.add(Draft(Op::Mul, {bent, builder.scalar(curve.depth)}), "deepened");
    Draft both(Op::Add, {builder.add(Draft(Op::Relu, {x}), "above"), deepened});
    if (curve.scale == 1)
        return both;
    return {Op::Mul, {builder.add(both, "both"), builder.scalar(curve.scale)}};
}

/// The plain log(1 + exp(x)) would overflow from 89 on.
Draft spellSoftplus(ValueRef x, Builder& builder) {
    const ValueRef size = builder.add(Draft(Op::Abs, {x}), "size");
    const ValueRef decay = builder.add(Draft(Op::Exp, {builder.add(Draft(Op::Neg, {size}), "negated")}), "decay");
    const ValueRef raised = builder.add(Draft(Op::Add, {decay, builder.scalar(1)}), "raised");
    const ValueRef rough = builder.add(Draft(Op::Log, {raised}), "rough");
    // Adding 1 rounds a small decay away, which is all of the result far below zero. This puts it back.
    const ValueRef kept = builder.add(Draft(Op::Sub, {raised, builder.scalar(1)}), "kept");
    const ValueRef lost = builder.add(Draft(Op::Sub, {decay, kept}), "lost");
    const ValueRef bend =
        builder.add(Draft(Op::Add, {rough, builder.add(Draft(Op::Div, {lost, raised}), "correction")}), "bend");
    return {Op::Add, {builder.add(Draft(Op::Relu, {x}), "above"), bend}};
}

Draft spellSoftsign(ValueRef x, Builder& builder) {
    const ValueRef size = builder.add(Draft(Op::Abs, {x}), "size");
    return {Op::Div, {x, builder.add(Draft(Op::Add, {size, builder.scalar(1)}), "raised")}};
}

/// erf(x) = tanh(x · p(x²)), where p is fitted for a relative error of 1e-7. Beyond its range, erf is ±1 in a float.
Draft spellErf(ValueRef x, Builder& builder) {
    constexpr float range = 3.9F;
    constexpr std::array coefficients{1.4189618e-07F,   -5.6690642e-06F, 8.76400404e-05F, -0.000619789879F,
                                      -0.000191826767F, 0.102769055F,    1.12837927F};
    const ValueRef raised = builder.add(Draft(Op::Maximum, {builder.scalar(-range), x}), "raised");
    const ValueRef near = builder.add(Draft(Op::Minimum, {builder.scalar(range), raised}), "near");
    const ValueRef square = builder.add(Draft(Op::Mul, {near, near}), "square");
    ValueRef sum = builder.scalar(coefficients[0]);
    for (const float coefficient : std::span(coefficients).subspan(1)) {
        const ValueRef product = builder.add(Draft(Op::Mul, {square, sum}), "product");
        sum = builder.add(Draft(Op::Add, {product, builder.scalar(coefficient)}), "sum");
    }
    return {Op::Tanh, {builder.add(Draft(Op::Mul, {near, sum}), "argument")}};
}

} // namespace gs::passes
