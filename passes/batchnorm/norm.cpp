#include "passes/batchnorm/norm.h"

#include "passes/common/guards.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

/// Stored or not, its value is fixed. A compressed one is worth a reason.
bool looksConstant(ValueRef value) {
    return value->data || value.producer().is(Op::Dequantize, Op::Densify);
}

OrMiss<std::size_t> channelCountOf(NodeRef node, ValueRef input) {
    constexpr Dim mostChannels = 1 << 24;
    const Shape& shape = input.shape();
    if (shape.empty() || shape.back() <= 0)
        return miss(node, "the number of its channels is not known");
    if (shape.back() > mostChannels)
        return miss(node, "it has more than {} channels", mostChannels);
    return static_cast<std::size_t>(shape.back());
}

/// The result has the constant's number for each channel of `input`.
OrMiss<Floats> perChannelConstant(NodeRef node, ValueRef constant, ValueRef input) {
    GS_TRY(values, floatConstant(node, constant, "other operand"));
    GS_TRY(channels, channelCountOf(node, input));
    const Shape& shape = input.shape();
    if (constant.shape().size() > shape.size() || (values.size() > 1 && constant.shape().back() > shape.back()))
        return miss(node, "its constant, {}, makes the result larger than the input", toString(constant.shape()));
    if (values.size() != 1 && (values.size() != channels || constant.shape().back() != shape.back()))
        return miss(node,
                    "its constant, {}, varies along another axis than the channels, and weights can take in only one "
                    "number per channel",
                    toString(constant.shape()));
    return values.size() == 1 ? Floats(channels, values[0]) : std::move(values);
}

} // namespace

bool allFinite(const Floats& values) {
    return std::ranges::all_of(values, [](float value) { return std::isfinite(value); });
}

ValueRef normInput(NodeRef node) {
    if (node.is(Op::Neg))
        return looksConstant(node.input()) ? ValueRef() : node.input();
    if (!node.is(Op::Mul, Op::Div, Op::Add, Op::Sub))
        return {};
    const bool isLeftConstant = looksConstant(node[binary::lhs]);
    const bool isRightConstant = looksConstant(node[binary::rhs]);
    if (isRightConstant && !isLeftConstant)
        return node[binary::lhs];
    if (isLeftConstant && !isRightConstant && !node.is(Op::Div))
        return node[binary::rhs];
    return {};
}

OrMiss<Norm> asNorm(NodeRef node) {
    const ValueRef x = normInput(node);
    const bool isConstantLeft = x != node[binary::lhs];
    GS_CHECK(isFloat32(node));
    if (node.is(Op::Neg)) {
        GS_TRY(channels, channelCountOf(node, x));
        return Norm{.input = x, .scale = Floats(channels, -1)};
    }
    GS_TRY(values, perChannelConstant(node, node[isConstantLeft ? binary::lhs : binary::rhs], x));

    if (node.is(Op::Div))
        std::ranges::transform(values, values.begin(), [](float value) { return 1 / value; });
    if (!allFinite(values))
        return miss(node, "its constant holds {}", node.is(Op::Div) ? "a zero or a NaN" : "an infinity or a NaN");

    if (node.is(Op::Mul, Op::Div))
        return Norm{.input = x, .scale = std::move(values)};
    if (node.is(Op::Sub) && isConstantLeft)
        return Norm{.input = x, .scale = Floats(values.size(), -1), .shift = values};
    if (node.is(Op::Sub))
        std::ranges::transform(values, values.begin(), std::negate());
    return Norm{.input = x, .shift = std::move(values)};
}

std::string_view roleOfNorm(NodeRef node) {
    switch (node.op()) {
    case Op::Mul: return "Mul with gamma";
    case Op::Div: return "Div by 1/gamma";
    case Op::Neg: return "Mul with -1";
    case Op::Add: return "Add with beta";
    default: return "Sub with beta";
    }
}

OrMiss<void> cancelsNoDigits(NodeRef culprit, const Floats& shift) {
    // This covers the mean of 8-bit pixels, and keeps a result of about 1 right to 2e-5.
    constexpr float largest = 256;
    for (const float amount : shift)
        if (std::abs(amount) > largest)
            return miss(culprit, "its shift of {} would come after a product, and cancel that one's digits", amount);
    return {};
}

} // namespace gs::passes
