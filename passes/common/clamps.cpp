#include "passes/common/clamps.h"

#include "passes/common/guards.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

constexpr auto activationOperators = std::to_array<std::pair<Op, Activation>>({
    {Op::Relu, Activation::Relu},
    {Op::Relu6, Activation::Relu6},
    {Op::ReluN1To1, Activation::ReluN1To1},
    {Op::Tanh, Activation::Tanh},
});

} // namespace

std::optional<Clamp> Clamp::of(Activation activation) {
    switch (activation) {
    case Activation::None: return Clamp{};
    case Activation::Relu: return Clamp{.least = 0};
    case Activation::Relu6: return Clamp{0, 6};
    case Activation::ReluN1To1: return Clamp{-1, 1};
    default: return std::nullopt;
    }
}

std::optional<Activation> Clamp::activation() const {
    for (const Activation candidate : {Activation::Relu, Activation::Relu6, Activation::ReluN1To1})
        if (of(candidate) == *this)
            return candidate;
    return std::nullopt;
}

Clamp Clamp::then(Clamp next) const {
    return {std::clamp(least, next.least, next.most), std::clamp(most, next.least, next.most)};
}

OrMiss<Clamping> asClamping(NodeRef node) {
    for (const auto& [op, activation] : activationOperators)
        if (node.is(op) && Clamp::of(activation))
            return Clamping{node.input(), *Clamp::of(activation)};
    for (const Slot side : {binary::rhs, binary::lhs}) {
        const ValueRef bound = node.is(Op::Minimum, Op::Maximum) ? node[side] : ValueRef();
        if (!bound.isConstant() || bound.element() != ElementType::Float32 || sizeOf(bound.shape()) != 1)
            continue;
        const ValueRef input = node[binary::otherThan(side)];
        const auto value = bound->data->load<float>(0);
        if (!std::isnan(value) && bound.shape().size() <= input.shape().size())
            return Clamping{input, node.is(Op::Minimum) ? Clamp{.most = value} : Clamp{.least = value}};
    }
    return unrelated(node, "it does not clamp to one constant f32");
}

Draft activationOf(Activation activation, ValueRef input, Builder& builder) {
    if (activation == Activation::ReluN1To1)
        return Draft(Op::Add, {input, builder.scalar(0)}).set(attr::activation, activation);
    for (const auto& [op, itsActivation] : activationOperators)
        if (itsActivation == activation)
            return {op, {input}};
    fail("there is no operator for its activation, {}", toString(activation));
}

} // namespace gs::passes
