// A tensor over its own sum or length   becomes   a Softmax or an L2Normalization.

#include "core/language/rule_file.h"
#include "passes/common/guards.h"
#include "passes/patterns/statistics.h"
#include "passes/rules.h"

#include <cmath>

namespace gs::passes {
namespace {

Outcome fuseL2Normalization(NodeRef node, Builder& builder) {
    // L2_NORMALIZATION divides by no less than this.
    constexpr double leastLength = 1e-6;
    constexpr std::size_t highestRank = 4;
    const std::optional<Product> product = Product::of(node);
    for (std::size_t place = 0; product && product->factors().size() == 2 && place < 2; ++place) {
        const auto& [x, exponent] = product->factors()[place];
        const std::optional<Statistic> length =
            exponent == 1 ? statisticIn(product->factors()[1 - place]) : std::nullopt;
        if (!length || length->exponent != -0.5 || !length->isSum() || rootOfSquare(length->of) != x)
            continue;
        if (!length->isOverLastAxis() || x.shape().size() > highestRank)
            return miss(length->reduction, "L2_NORMALIZATION works only along the last of up to 4 axes");
        if (const double least = std::sqrt(length->epsilon); least > leastLength && !isAbout(least, leastLength))
            return miss(node, "it keeps the length above {:.2g}, and L2_NORMALIZATION only above 1e-06", least);
        GS_CHECK(isFloat32(node));
        builder.labelRole(length->reduction, "sums the squares");
        return replaceRoot(Draft(Op::L2Normalization, {x}), builder, product->number());
    }
    return unrelated(node, "it does not divide a tensor by its length");
}

const Rule quotientIntoL2Norm{
    .name = "quotient-into-l2-norm",
    .law = "x / √(Σ x²) = l2_normalize(x), for any x that is not within 1e-4 of zero",
    .roots = {Op::Mul, Op::Div},
    .propose = fuseL2Normalization,
    .example = R"(graph main(x: f32[2,4]) -> (y) {
  last = const i32[1] [1]
  epsilon = const f32[] [1e-12]
  squares = SQUARE(x)
  sum = SUM(squares, last) keep_dims=true
  safe = MAXIMUM(sum, epsilon)
  inverse = RSQRT(safe)
  y = MUL(x, inverse)
})",
    .guards = Guards{"it does not divide a tensor by its length",
                     "L2_NORMALIZATION works only along the last of up to 4 axes",
                     "it keeps the length above {0.032}, and L2_NORMALIZATION only above 1e-06"} +
              float32Guards,
};

Rule quotientIntoSoftmax() {
    return language::builtIn(R"rule(rule quotient-into-softmax "exp(x) / Σ exp(x) = softmax(x)" {
  match {
    e = EXP(x)
    sum = SUM(e, axes) keep_dims=true
    y = DIV(e, sum)
  }
  where size(axes) == 1, value(axes) % rank(x) == rank(x) - 1
  replace { y = SOFTMAX(x) beta=1 }
})rule",
                             R"(graph main(x: f32[2,4]) -> (y) {
  last = const i32[1] [-1]
  e = EXP(x)
  sum = SUM(e, last) keep_dims=true
  y = DIV(e, sum)
})");
}

Rule productIntoSoftmax() {
    return language::builtIn(R"rule(rule product-into-softmax "exp(x) * (1 / Σ exp(x)) = softmax(x)" {
  match {
    e = EXP(x)
    sum = SUM(e, axes) keep_dims=true
    inverse = DIV(one, sum)
    y = MUL(e, inverse)
  }
  where size(axes) == 1, value(axes) % rank(x) == rank(x) - 1, value(one) == 1, size(one) == 1
  replace { y = SOFTMAX(x) beta=1 }
})rule",
                             R"(graph main(x: f32[2,4]) -> (y) {
  last = const i32[1] [1]
  one = const f32[] [1]
  e = EXP(x)
  sum = SUM(e, last) keep_dims=true
  inverse = DIV(one, sum)
  y = MUL(inverse, e)
})");
}

Rule shiftIntoSoftmax() {
    return language::builtIn(R"rule(rule shift-into-softmax "softmax(x - max(x)) = softmax(x)" {
  match {
    largest = REDUCE_MAX(x, axes) keep_dims=true
    shifted = SUB(x, largest)
    y = SOFTMAX(shifted) beta=$beta
  }
  where size(axes) == 1, value(axes) % rank(x) == rank(x) - 1
  replace { y = SOFTMAX(x) beta=$beta }
})rule",
                             R"(graph main(x: f32[2,4]) -> (y) {
  last = const i32[1] [1]
  largest = REDUCE_MAX(x, last) keep_dims=true
  shifted = SUB(x, largest)
  y = SOFTMAX(shifted) beta=1
})");
}

} // namespace

Rules normalizationRules() {
    return {quotientIntoSoftmax(), productIntoSoftmax(), shiftIntoSoftmax(), quotientIntoL2Norm};
}

} // namespace gs::passes
