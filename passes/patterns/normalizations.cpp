// A tensor over its own sum or length   becomes   a Softmax or an L2Normalization.

#include "core/language/rule_file.h"
#include "passes/common/guards.h"
#include "passes/patterns/statistics.h"
#include "passes/rules.h"

#include <cmath>

namespace gs::passes {
namespace {

/// L2_NORMALIZATION divides by no less than 1e-6. A formula may differ from it for vectors shorter than this.
constexpr double shortestVector = 1e-4;

/// An epsilon that is added changes every length, but a long one by less than the tolerance.
double longestVectorChangedBy(const Statistic& length) {
    switch (length.safeguard) {
    case Statistic::Safeguard::AddedToSum: return std::sqrt(length.epsilon / (2 * defaultTolerance));
    case Statistic::Safeguard::AddedToRoot: return std::sqrt(length.epsilon) / defaultTolerance;
    default: return std::sqrt(length.epsilon);
    }
}

Outcome fuseL2Normalization(NodeRef node, Builder& builder) {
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
        if (const double longest = longestVectorChangedBy(*length);
            longest > shortestVector && !isAbout(longest, shortestVector))
            return miss(node,
                        "its epsilon changes vectors up to a length of {:.2g}, and L2_NORMALIZATION has none so large",
                        longest);
        GS_CHECK(isFloat32(node));
        builder.labelRole(length->reduction, "sums the squares");
        return replaceRoot(Draft(Op::L2Normalization, {x}), builder, product->number());
    }
    return unrelated(node, "it does not divide a tensor by its length");
}

const Rule quotientIntoL2Norm{
    .name = "quotient-into-l2-norm",
    .law = "x / √(Σ x²) = l2_normalize(x) unless x is shorter than 1e-4",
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
                     "its epsilon changes vectors up to a length of {2.2}, and L2_NORMALIZATION has none so large"} +
              float32Guards,
    .exception = "vectors shorter than 1e-4",
};

/// There the formula gives NaN, and a Softmax the right answer.
Rule exceptOnOverflow(Rule rule) {
    rule.exception = "inputs whose exp is out of range";
    return rule;
}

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
    return {exceptOnOverflow(quotientIntoSoftmax()), exceptOnOverflow(productIntoSoftmax()), shiftIntoSoftmax(),
            quotientIntoL2Norm};
}

} // namespace gs::passes
