// A norm that is spelled out   becomes   Circle's INSTANCE_NORM or RMS_NORM.

#include "passes/batchnorm/norm.h"
#include "passes/common/clamps.h"
#include "passes/common/guards.h"
#include "passes/common/weights.h"
#include "passes/patterns/statistics.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// The result has the constant's number for each channel of x, if it varies along no other axis.
std::optional<Floats> numbersPerChannel(ValueRef value, const Shape& shape) {
    const std::optional<Constant> constant = constantIn(value);
    if (!constant || constant->shape.size() > shape.size())
        return std::nullopt;
    if (constant->numbers.size() == 1)
        return Floats(shape.back(), static_cast<float>(constant->numbers[0]));
    if (withoutLeadingOnes(constant->shape) != Shape{shape.back()})
        return std::nullopt;
    return Floats(constant->numbers.begin(), constant->numbers.end());
}

/// A Scaling is a product of the form tensor * gamma / √(mean of something + epsilon). The tensor may be absent.
struct Scaling {
    ValueRef tensor;
    Statistic spread;
    Floats gamma;
};

std::optional<Statistic> spreadIn(const Factor& factor) {
    constexpr Dim mostChannels = 1 << 20;
    const std::optional<Statistic> spread = statisticIn(factor);
    if (!spread || spread->exponent != -0.5 || !spread->isMean() ||
        (spread->epsilon != 0 && spread->safeguard != Statistic::Safeguard::AddedToSum))
        return std::nullopt;
    const Shape& shape = spread->of.shape();
    return !shape.empty() && shape.back() > 0 && shape.back() <= mostChannels ? spread : std::nullopt;
}

std::optional<Scaling> asScaling(NodeRef node) {
    const std::optional<Product> product = Product::of(node);
    std::vector<Factor> factors = product ? product->factors() : std::vector<Factor>();
    const auto divisor =
        std::ranges::find_if(factors, [](const Factor& factor) { return spreadIn(factor).has_value(); });
    if (divisor == factors.end())
        return std::nullopt;
    Scaling scaling{.spread = *spreadIn(*divisor)};
    factors.erase(divisor);
    const Shape& shape = scaling.spread.of.shape();
    scaling.gamma.assign(shape.back(), static_cast<float>(product->number()));
    for (const auto& [base, exponent] : factors) {
        const std::optional<Floats> numbers = numbersPerChannel(base, shape);
        if (exponent != 1 || (!numbers && scaling.tensor))
            return std::nullopt;
        if (numbers)
            std::ranges::transform(scaling.gamma, *numbers, scaling.gamma.begin(), std::multiplies());
        else
            scaling.tensor = base;
    }
    return scaling;
}

ValueRef channelParameter(Builder& builder, std::string_view name, const Floats& numbers) {
    return builder.floats(builder.scopeName(name), {std::ssize(numbers)}, numbers);
}

/// Not every runtime for Circle applies a norm's own activation, so that stays an operator.
Outcome replaceByNorm(NodeRef node, const Draft& norm, Builder& builder) {
    builder.labelLeftovers("fused");
    if (node.activation() == Activation::None)
        return builder.replace(node, norm);
    return builder.replace(node, activationOf(node.activation(), builder.add(norm, "norm"), builder));
}

Outcome fuseRmsNorm(NodeRef node, Builder& builder) {
    const std::optional<Scaling> scaling = asScaling(node);
    if (!scaling || !scaling->tensor || rootOfSquare(scaling->spread.of) != scaling->tensor)
        return unrelated(node, "it does not divide a tensor by the root of its mean square");
    const auto& [x, spread, gamma] = *scaling;
    if (!spread.isOverLastAxis() || x.shape().size() < 3 || x.shape().size() > 4)
        return miss(spread.reduction, "RMS_NORM works only along the last of 3 or 4 axes");
    GS_CHECK(isFloat32(node));
    builder.labelRole(spread.reduction, "mean square");
    return replaceByNorm(node,
                         Draft(Op::RmsNorm, {x, channelParameter(builder, "gamma", gamma)})
                             .set(attr::epsilon, static_cast<float>(spread.epsilon)),
                         builder);
}

bool isMeanOf(ValueRef value, ValueRef x, const Ints& axes) {
    const std::optional<Statistic> mean = statisticIn({value, 1});
    return mean && mean->of == x && mean->axes == axes && mean->isMean() && mean->exponent == 1 && mean->epsilon == 0;
}

/// The result is x, if the node reads x and the mean of x.
ValueRef centredBy(NodeRef node, const Ints& axes) {
    const bool isCentring = (plainlyIs(node, Op::Sub) || node.is(Op::SquaredDifference)) &&
                            isMeanOf(node[binary::rhs], node[binary::lhs], axes);
    return isCentring ? node[binary::lhs] : ValueRef();
}

/// The result is the tensor whose variance the statistic is, or absent.
ValueRef tensorWithVariance(const Statistic& spread) {
    if (const NodeRef squares = spread.of.producer(); squares.is(Op::SquaredDifference))
        return centredBy(squares, spread.axes);
    const NodeRef deviation = rootOfSquare(spread.of).producer();
    return deviation.is(Op::Sub) ? centredBy(deviation, spread.axes) : ValueRef();
}

struct InstanceNorm {
    ValueRef x;
    Scaling scaling;
    Floats beta;
};

/// (x - mean) * gamma / deviation
std::optional<InstanceNorm> asCentredProduct(NodeRef node) {
    const std::optional<Scaling> scaling = asScaling(node);
    const ValueRef x = scaling && scaling->tensor ? tensorWithVariance(scaling->spread) : ValueRef();
    if (!x || !scaling->tensor.producer().is(Op::Sub) ||
        centredBy(scaling->tensor.producer(), scaling->spread.axes) != x)
        return std::nullopt;
    return InstanceNorm{x, *scaling, Floats(scaling->gamma.size())};
}

/// The result is the other operand of a plain Mul by `known`.
ValueRef factorBeside(ValueRef known, ValueRef product) {
    const NodeRef mul = product.producer();
    for (const Slot side : {binary::lhs, binary::rhs})
        if (plainlyIs(mul, Op::Mul) && mul[side] == known)
            return mul[binary::otherThan(side)];
    return {};
}

/// x * k + (beta - mean * k), where k = gamma / deviation
std::optional<InstanceNorm> asScaledSum(ValueRef scaled, ValueRef offset) {
    const NodeRef mul = scaled.producer();
    const NodeRef difference = offset.producer();
    if (!plainlyIs(mul, Op::Mul) || !plainlyIs(difference, Op::Sub))
        return std::nullopt;
    for (const Slot side : {binary::rhs, binary::lhs}) {
        const ValueRef x = mul[binary::otherThan(side)];
        const std::optional<Scaling> scaling = asScaling(mul[side].producer());
        if (!scaling || scaling->tensor || tensorWithVariance(scaling->spread) != x)
            continue;
        const ValueRef mean = factorBeside(mul[side], difference[binary::rhs]);
        const std::optional<Floats> beta = numbersPerChannel(difference[binary::lhs], x.shape());
        if (mean && beta && isMeanOf(mean, x, scaling->spread.axes))
            return InstanceNorm{x, *scaling, *beta};
    }
    return std::nullopt;
}

Outcome fuseInstanceNorm(NodeRef node, Builder& builder) {
    std::optional<InstanceNorm> norm = asCentredProduct(node);
    for (const Slot side : {binary::lhs, binary::rhs})
        if (!norm && node.is(Op::Add) && Clamp::of(node.activation()))
            norm = asScaledSum(node[side], node[binary::otherThan(side)]);
    if (!norm)
        return unrelated(node, "it does not take a tensor's mean away and divide by its deviation");
    const Statistic& spread = norm->scaling.spread;
    if (norm->x.shape().size() != 4 || spread.axes != Ints{1, 2})
        return miss(spread.reduction, "INSTANCE_NORM works only along the rows and the columns of an image");
    GS_CHECK(isFloat32(node));
    builder.labelRole(spread.reduction, "variance");
    const ValueRef gamma = channelParameter(builder, "gamma", norm->scaling.gamma);
    const ValueRef beta = channelParameter(builder, "beta", norm->beta);
    return replaceByNorm(
        node, Draft(Op::InstanceNorm, {norm->x, gamma, beta}).set(attr::epsilon, static_cast<float>(spread.epsilon)),
        builder);
}

Outcome foldIntoNorm(NodeRef node, Builder& builder) {
    const NodeRef source = normInput(node).producer();
    const bool canTakeIt = source.is(Op::InstanceNorm) || (source.is(Op::RmsNorm) && !node.is(Op::Add, Op::Sub));
    if (!canTakeIt || source.activation() != Activation::None || !Clamp::of(node.activation()))
        return unrelated(node, "it does not follow a norm that has such a parameter");
    GS_CHECK(usedOnce(source));
    GS_TRY(affine, asNorm(node));
    Draft folded(source);
    for (const Slot slot : {norm::gamma, norm::beta}) {
        if (!source[slot])
            continue;
        std::optional<Floats> numbers = numbersPerChannel(source[slot], source.result().shape());
        if (!numbers)
            return miss(source, "its parameters are not constants with one number for each channel");
        for (std::size_t channel = 0; float& number : *numbers) {
            number = number * affine.scaleAt(channel) + (slot == norm::beta ? affine.shiftAt(channel) : 0);
            ++channel;
        }
        folded.set(slot, channelParameter(builder, slot == norm::beta ? "beta" : "gamma", *numbers));
    }
    builder.labelRole(node, roleOfNorm(node));
    return replaceByNorm(node, folded, builder);
}

const Rule quotientIntoRmsNorm{
    .name = "quotient-into-rms-norm",
    .law = "x * γ / √(mean(x²) + ε) = rms_norm(x, γ)",
    .roots = {Op::Mul, Op::Div},
    .propose = fuseRmsNorm,
    .example = R"(graph main(x: f32[1,3,4]) -> (y) {
  last = const i32[1] [-1]
  epsilon = const f32[] [1e-5]
  squares = MUL(x, x)
  mean = MEAN(squares, last) keep_dims=true
  safe = ADD(mean, epsilon)
  inverse = RSQRT(safe)
  y = MUL(x, inverse)
})",
    .guards = Guards{"it does not divide a tensor by the root of its mean square",
                     "RMS_NORM works only along the last of 3 or 4 axes"} +
              float32Guards,
};

const Rule momentsIntoInstanceNorm{
    .name = "moments-into-instance-norm",
    .law = "(x - mean(x)) * γ / √(variance(x) + ε) + β = instance_norm(x, γ, β)",
    .roots = {Op::Mul, Op::Div, Op::Add},
    .propose = fuseInstanceNorm,
    .example = R"(graph main(x: f32[1,3,4,2]) -> (y) {
  pixels = const i32[2] [1, 2]
  epsilon = const f32[] [0.001]
  gamma = const f32[2] [2, -1]
  beta = const f32[2] [0.5, 1]
  mean = MEAN(x, pixels) keep_dims=true
  squares = SQUARED_DIFFERENCE(x, mean)
  variance = MEAN(squares, pixels) keep_dims=true
  safe = ADD(variance, epsilon)
  inverse = RSQRT(safe)
  k = MUL(inverse, gamma)
  scaled = MUL(x, k)
  centre = MUL(mean, k)
  offset = SUB(beta, centre)
  y = ADD(scaled, offset)
})",
    .guards = Guards{"it does not take a tensor's mean away and divide by its deviation",
                     "INSTANCE_NORM works only along the rows and the columns of an image"} +
              float32Guards,
};

const Rule affineIntoNorm{
    .name = "affine-into-norm",
    .law = "norm(x, γ, β) * s + t = norm(x, γ*s, β*s + t)",
    .roots = {Op::Mul, Op::Div, Op::Add, Op::Sub},
    .propose = foldIntoNorm,
    .example = R"(graph main(x: f32[1,3,4,2]) -> (y) {
  gamma = const f32[2] [2, -1]
  beta = const f32[2] [0.5, 1]
  s = const f32[2] [3, 0.5]
  n = INSTANCE_NORM(x, gamma, beta) epsilon=0.001
  y = MUL(n, s)
})",
    .guards = Guards{"it does not follow a norm that has such a parameter",
                     "its parameters are not constants with one number for each channel"} +
              usedOnceGuards + float32Guards + constantGuards + normGuards,
};

} // namespace

Rules circleNormRules() {
    return {momentsIntoInstanceNorm, quotientIntoRmsNorm, affineIntoNorm};
}

} // namespace gs::passes
