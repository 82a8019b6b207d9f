// x * gate(x)   becomes   one activation, where the gate is that of a hard swish or a GELU.

#include "passes/common/clamps.h"
#include "passes/common/guards.h"
#include "passes/patterns/terms.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace gs::passes {
namespace {

/// A Ramp is clamp(scale * of + shift, least, most).
struct Ramp {
    ValueRef of;
    double scale = 1;
    double shift = 0;
    double least = -std::numeric_limits<double>::infinity();
    double most = std::numeric_limits<double>::infinity();

    bool clamps() const { return std::isfinite(least) || std::isfinite(most); }

    /// The ramp now also does the clamp that `of` comes out of.
    bool takeIn(const std::optional<Clamp>& clamp) {
        if (!clamp || (*clamp != Clamp() && !(scale > 0)))
            return false;
        if (*clamp != Clamp()) {
            const double lower = std::clamp(scale * clamp->least + shift, least, most);
            most = std::clamp(scale * clamp->most + shift, least, most);
            least = lower;
        }
        return true;
    }

    bool takeIn(Op op, const WithNumber& operands) {
        const auto [tensor, number, isNumberLeft] = operands;
        of = tensor;
        switch (op) {
        case Op::Add: shift += scale * number; return true;
        case Op::Sub:
            shift += isNumberLeft ? scale * number : -scale * number;
            scale = isNumberLeft ? -scale : scale;
            return true;
        case Op::Mul: scale *= number; return true;
        case Op::Div: scale /= number; return !isNumberLeft;
        case Op::Minimum: return takeIn(Clamp{.most = static_cast<float>(number)});
        default: return takeIn(Clamp{.least = static_cast<float>(number)});
        }
    }
};

/// The result is the ramp with one more operator in it, if the one before is of that kind.
std::optional<Ramp> extended(Ramp ramp) {
    const NodeRef node = ramp.of.producer();
    if (!node || !ramp.of.hasOneUse())
        return std::nullopt;
    using enum Op;
    const Op op = info(node.op()).twin;
    if (op == Add || op == Sub || op == Mul || op == Div || op == Minimum || op == Maximum) {
        const std::optional<WithNumber> operands = splitOffNumber(node);
        const bool fits = operands && std::isfinite(operands->number) && ramp.takeIn(Clamp::of(node.activation())) &&
                          ramp.takeIn(op, *operands);
        return fits ? std::optional(ramp) : std::nullopt;
    }
    static const std::map<Op, Clamp> clamps{
        {Relu, {.least = 0}}, {Relu6, {0, 6}}, {Relu0To1, {0, 1}}, {ReluN1To1, {-1, 1}}};
    if (op == Neg)
        ramp.scale = -ramp.scale;
    else if (!clamps.contains(op) || !ramp.takeIn(clamps.at(op)))
        return std::nullopt;
    ramp.of = node.input();
    return ramp;
}

Ramp rampUpTo(ValueRef value) {
    constexpr int mostOperators = 8;
    Ramp ramp{value};
    for (int count = 0; count < mostOperators; ++count) {
        const std::optional<Ramp> longer = extended(ramp);
        if (!longer)
            break;
        ramp = *longer;
    }
    return ramp;
}

/// A Cubic has the coefficients of 1, x, x² and x³.
using Cubic = std::array<double, 4>;

std::optional<Cubic> productOf(const std::optional<Cubic>& a, const std::optional<Cubic>& b) {
    if (!a || !b)
        return std::nullopt;
    Cubic product{};
    for (std::size_t i = 0; i < a->size(); ++i) {
        for (std::size_t j = 0; j < b->size(); ++j) {
            if (i + j < product.size())
                product[i + j] += (*a)[i] * (*b)[j];
            else if ((*a)[i] * (*b)[j] != 0)
                return std::nullopt;
        }
    }
    return product;
}

/// The result is the value as a polynomial in x, if it is one of up to the third degree.
std::optional<Cubic> cubicIn(ValueRef value, ValueRef x, int depth = 4) {
    if (value == x)
        return Cubic{0, 1};
    const NodeRef node = value.producer();
    if (depth == 0)
        return std::nullopt;
    if (plainlyIs(node, Op::Add)) {
        const std::optional<WithNumber> operands = splitOffNumber(node);
        std::optional<Cubic> sum = cubicIn(operands ? operands->tensor : node[binary::lhs], x, depth - 1);
        const std::optional<Cubic> term = operands ? Cubic{operands->number} : cubicIn(node[binary::rhs], x, depth - 1);
        if (!sum || !term)
            return std::nullopt;
        std::ranges::transform(*sum, *term, sum->begin(), std::plus());
        return sum;
    }
    const std::optional<Product> product = Product::of(node);
    if (!product)
        return std::nullopt;
    std::optional<Cubic> cubic = Cubic{product->number()};
    for (const auto& [base, exponent] : product->factors()) {
        if (exponent != 1 && exponent != 2 && exponent != 3)
            return std::nullopt;
        const std::optional<Cubic> factor = cubicIn(base, x, depth - 1);
        for (int count = 0; count < exponent; ++count)
            cubic = productOf(cubic, factor);
    }
    return cubic;
}

/// A Gated says that x * gate is the draft times the factor.
struct Gated {
    Draft activation;
    double factor;
};

/// hard_swish(x) = x * clamp(x + 3, 0, 6) / 6
std::optional<Gated> asHardSwish(ValueRef gate, ValueRef x) {
    const Ramp ramp = rampUpTo(gate);
    if (ramp.of != x || ramp.least != 0 || !isAbout(ramp.shift, 3 * ramp.scale) || !isAbout(ramp.most, 6 * ramp.scale))
        return std::nullopt;
    return Gated{Draft(Op::HardSwish, {x}), ramp.most};
}

/// A GeluGate is one way to write the share of x that a GELU lets through: (offset + curve(argument)) / ceiling.
struct GeluGate {
    Op curve;
    double offset;
    double ceiling;
    Cubic argument;
    bool isApproximate;
};

std::optional<Gated> asGelu(ValueRef gate, ValueRef x) {
    constexpr double halfRoot = 1 / std::numbers::sqrt2;
    constexpr double slope = std::numbers::sqrt2 * std::numbers::inv_sqrtpi;
    constexpr double bend = 0.044715 * slope;
    constexpr auto gates = std::to_array<GeluGate>({
        {Op::Erf, 1, 2, {0, halfRoot}, false},
        {Op::Erfc, 0, 2, {0, -halfRoot}, false},
        {Op::Tanh, 1, 2, {0, slope, 0, bend}, true},
        {Op::Logistic, 0, 1, {0, 2 * slope, 0, 2 * bend}, true},
    });
    const Ramp ramp = rampUpTo(gate);
    const NodeRef curve = ramp.of.producer();
    for (const GeluGate& known : gates) {
        if (!plainlyIs(curve, known.curve) || ramp.clamps() || !isAbout(ramp.shift, known.offset * ramp.scale))
            continue;
        const std::optional<Cubic> argument = cubicIn(curve.input(), x);
        if (argument && std::ranges::equal(*argument, known.argument, isAbout))
            return Gated{Draft(Op::Gelu, {x}).set(attr::approximate, known.isApproximate), ramp.scale * known.ceiling};
    }
    return std::nullopt;
}

template <std::optional<Gated> (*asActivation)(ValueRef gate, ValueRef x)>
Outcome fuseGatedProduct(NodeRef node, Builder& builder) {
    const std::optional<Product> product = Product::of(node);
    const auto isPlain = [](const Factor& factor) { return factor.exponent == 1; };
    if (!product || product->factors().size() != 2 || !std::ranges::all_of(product->factors(), isPlain))
        return unrelated(node, "it is not a product of two tensors");
    for (const std::size_t place : {0, 1}) {
        const ValueRef gate = product->factors()[place].base;
        const std::optional<Gated> gated = asActivation(gate, product->factors()[1 - place].base);
        const double factor = gated ? gated->factor * product->number() : 0;
        if (!std::isnormal(static_cast<float>(factor)))
            continue;
        // A product that goes on is fused at its end, where the factor may come to 1.
        if (!isAbout(factor, 1) && isScaledNext(node))
            return unrelated(node, "it is not the whole product");
        GS_CHECK(isFloat32(node));
        builder.labelRole(gate.producer(), "gate");
        return replaceRoot(gated->activation, builder, factor);
    }
    return unrelated(node, "neither factor is that function of the other");
}

const Guards gateGuards = Guards{"it is not a product of two tensors", "neither factor is that function of the other",
                                 "it is not the whole product"} +
                          float32Guards;

const Rule productIntoGelu{
    .name = "product-into-gelu",
    .law = "x * (1 + erf(x / √2)) / 2 = gelu(x), and likewise with tanh for its approximation",
    .roots = withUnsavedTwins({Op::Mul, Op::Div}),
    .propose = fuseGatedProduct<asGelu>,
    .example = R"(graph main(x: f32[8]) -> (y) {
  half = const f32[] [0.5]
  k = const f32[] [-0.70710678]
  halved = MUL(half, x)
  scaled = MUL(x, k)
  gate = ERFC(scaled)
  y = MUL(halved, gate)
})",
    .guards = gateGuards,
};

const Rule productIntoHardSwish{
    .name = "product-into-hard-swish",
    .law = "x * relu6(x + 3) / 6 = hard_swish(x)",
    .roots = withUnsavedTwins({Op::Mul, Op::Div}),
    .propose = fuseGatedProduct<asHardSwish>,
    .example = R"(graph main(x: f32[8]) -> (y) {
  three = const f32[] [3]
  six = const f32[] [6]
  raised = ADD(x, three)
  gate = RELU6(raised)
  share = DIV(gate, six)
  y = MUL(x, share)
})",
    .guards = gateGuards,
};

} // namespace

Rules gateRules() {
    return {productIntoGelu, productIntoHardSwish};
}

} // namespace gs::passes
