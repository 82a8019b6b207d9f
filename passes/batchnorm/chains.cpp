// A chain of Mul and Add by constants   becomes   at most one Mul and one Add.

#include "passes/batchnorm/norm.h"
#include "passes/common/guards.h"
#include "passes/rules.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

/// The norm that does `earlier`, then `later`.
OrMiss<Norm> composeNorms(NodeRef earlier, const Norm& later) {
    // Adding and taking away a large number is a way to round, which the exact sum would undo.
    constexpr float mostCancellation = 64;
    if (earlier.activation() != Activation::None)
        return unrelated(earlier, "its {} runs in between", toString(earlier.activation()));
    GS_CHECK(usedOnce(earlier));
    GS_TRY(first, asNorm(earlier));
    if (first.input.shape() != later.input.shape())
        return miss(earlier, "it changes the shape");
    const auto channels = static_cast<std::size_t>(first.input.shape().back());
    Norm both{first.input, Floats(first.scale.empty() && later.scale.empty() ? 0 : channels),
              Floats(first.shift.empty() && later.shift.empty() ? 0 : channels)};
    for (std::size_t channel = 0; channel < both.scale.size(); ++channel)
        both.scale[channel] = first.scaleAt(channel) * later.scaleAt(channel);
    for (std::size_t channel = 0; channel < both.shift.size(); ++channel) {
        const float carried = first.shiftAt(channel) * later.scaleAt(channel);
        both.shift[channel] = carried + later.shiftAt(channel);
        if (std::abs(carried) >
            mostCancellation * std::max(std::abs(both.shift[channel]), std::abs(both.scaleAt(channel))))
            return miss(earlier, "its constant nearly cancels the next one, so the rounding in between matters");
    }
    if (!allFinite(both.scale) || !allFinite(both.shift))
        return miss(earlier, "the merged constants would not be finite");
    if (!first.shift.empty() && !later.scale.empty()) {
        GS_CHECK(cancelsNoDigits(earlier, both.shift));
    }
    return both;
}

ValueRef channelConstant(Builder& builder, std::string_view name, Floats values) {
    const bool isUniform = std::ranges::count(values, values[0]) == std::ssize(values);
    values.resize(isUniform ? 1 : values.size());
    const Shape shape = isUniform ? Shape{} : Shape{std::ssize(values)};
    return builder.floats(builder.scopeName(name), shape, std::move(values));
}

Outcome mergeChain(NodeRef node, Builder& builder) {
    // Two Negs cancel without a Mul.
    if (!normInput(node) || !normInput(normInput(node).producer()) ||
        (node.is(Op::Neg) && node.input().producer().is(Op::Neg)))
        return unrelated(node, "it is not part of a chain of constant Muls and Adds");
    if (node.is(Op::Add, Op::Sub) && normInput(node).producer().is(Op::Mul) &&
        node.result().element() != ElementType::Float32 && !node.result()->quantization.scale.empty())
        return miss(normInput(node).producer(),
                    "this norm is quantized to {}, and folding it would change the rounding; fold it in the float "
                    "model, then quantize",
                    info(node.result().element()).name);
    if (node.result().element() != ElementType::Float32)
        return unrelated(node, "it does not compute in f32");
    GS_TRY(last, asNorm(node).map_error(asUnrelated));
    GS_TRY(norm, composeNorms(last.input.producer(), last).map_error(asUnrelated));
    if (!norm.scale.empty() && !norm.shift.empty()) {
        if (!normInput(norm.input.producer()))
            return unrelated(node, "one Mul and one Add is as short as such a chain gets");
        GS_TRY(longer, composeNorms(norm.input.producer(), norm));
        norm = std::move(longer);
    }

    builder.labelRole(last.input.producer(), "earlier norm");
    builder.labelRole(node, "later norm");
    std::optional<Draft> merged;
    if (!norm.scale.empty())
        merged = Draft(Op::Mul, {norm.input, channelConstant(builder, "scale", norm.scale)});
    if (!norm.shift.empty())
        merged = Draft(Op::Add, {merged ? builder.add(*merged, "scaled") : norm.input,
                                 channelConstant(builder, "shift", norm.shift)});
    return builder.replace(node, merged->set(attr::activation, node.activation()));
}

const Rule mergeNorms{
    .name = "merge-norms",
    .law = "(x*s + t)*u + v = x*(s*u) + (t*u + v)",
    .roots = {Op::Mul, Op::Div, Op::Add, Op::Sub, Op::Neg},
    .propose = mergeChain,
    .example = R"(graph main(x: f32[4,2]) -> (y) {
  s = const f32[2] [2, -1]
  t = const f32[] [0.5]
  a = MUL(x, s)
  b = ADD(a, t)
  y = DIV(b, s)
})",
    .guards =
        Guards{
            "it is not part of a chain of constant Muls and Adds",
            Guard(
                "this norm is quantized to {i8}, and folding it would change the rounding; fold it in the float model, "
                "then quantize"),
            "it does not compute in f32", "its {RELU} runs in between", "it changes the shape",
            "its constant nearly cancels the next one, so the rounding in between matters",
            "the merged constants would not be finite", "one Mul and one Add is as short as such a chain gets"} +
        constantGuards + normGuards + cancellingGuards + usedOnceGuards,
};

} // namespace

Rules normChainRules() {
    return {mergeNorms};
}

} // namespace gs::passes
