#include "passes/common/upstream.h"

#include "core/base/words.h"

#include <algorithm>

namespace gs::passes {
namespace {

enum class Sign : std::uint8_t { Any, NotNegative, Positive };

Sign signOfConstant(const Value& constant) {
    if (constant.type.element != ElementType::Float32)
        return Sign::Any;
    const Tensor tensor = tensorOf(constant);
    if (std::ranges::all_of(tensor.as<float>(), [](float number) { return number > 0; }))
        return Sign::Positive;
    return std::ranges::all_of(tensor.as<float>(), [](float number) { return number >= 0; }) ? Sign::NotNegative
                                                                                             : Sign::Any;
}

/// This knows enough to see that a variance plus an epsilon is positive.
Sign signOf(const Model& model, ValueId id, int depth = 6) {
    if (id && model[id].isPlainConstant())
        return signOfConstant(model[id]);
    if (!id || !model.producer(id) || depth == 0)
        return Sign::Any;
    const Node& node = model[model.producer(id)];
    const auto signOfOperand = [&](std::size_t slot) {
        return slot < node.operands.size() ? signOf(model, node.operands[slot], depth - 1) : Sign::Any;
    };
    using enum Op;
    switch (info(node.op).twin) {
    case Square:
    case SquaredDifference:
    case Abs:
    case Relu:
    case Relu6:
    case Exp:
    case Logistic: return Sign::NotNegative;
    case Mean:
    case Sum:
    case Sqrt:
    case Reshape: return signOfOperand(unary::input);
    case Maximum: return std::max(signOfOperand(binary::lhs), signOfOperand(binary::rhs));
    case Mul: return node.operands.size() == 2 && node.operands[0] == node.operands[1] ? Sign::NotNegative : Sign::Any;
    case Add: {
        const auto [weaker, stronger] = std::minmax({signOfOperand(binary::lhs), signOfOperand(binary::rhs)});
        return weaker == Sign::Any ? Sign::Any : stronger;
    }
    default: return Sign::Any;
    }
}

/// An infinity counts too, since the next product or difference can make NaN of it.
bool mayMakeNaN(const Model& model, const Node& node) {
    if (node.operands.empty())
        return false;
    const ValueId last = node.operands.back();
    using enum Op;
    switch (info(node.op).twin) {
    case Sqrt: return signOf(model, last) == Sign::Any;
    case Pow: return signOf(model, node.operands[0]) == Sign::Any && last && !model[last].data;
    case Rsqrt:
    case Log: return signOf(model, last) != Sign::Positive;
    case Div:
    case FloorDiv:
    case FloorMod: return last && !model[last].data && signOf(model, last) != Sign::Positive;
    default: return false;
    }
}

} // namespace

NodeId findUpstream(const Model& model, ValueId value, const std::function<Search(const Node&, ValueId result)>& look) {
    constexpr std::size_t mostValues = 96;
    std::vector<ValueId> values{value};
    for (std::size_t next = 0; next < values.size(); ++next) {
        const NodeId producer = model.producer(values[next]);
        const Search answer = producer ? look(model[producer], values[next]) : Search::NotThisWay;
        if (answer == Search::Found)
            return producer;
        if (answer == Search::NotThisWay)
            continue;
        for (const ValueId operand : model[producer].operands)
            if (values.size() < mostValues && operand && !model[operand].data &&
                std::ranges::count(values, operand) == 0)
                values.push_back(operand);
    }
    return {};
}

OrMiss<void> getsNoNaN(NodeRef reader, ValueRef value, const Model& model) {
    const NodeId source = findUpstream(model, value.id(), [&](const Node& node, ValueId result) {
        if (model[result].type.element != ElementType::Float32)
            return Search::NotThisWay;
        // A division that gets the activation is checked on made-up divisors, so it must be right for all of them.
        const bool isOwnDivision = result == value.id() && node.op == Op::Div && node.operands.size() == 2 &&
                                   node.operands[binary::rhs] && !model[node.operands[binary::rhs]].data;
        return isOwnDivision || mayMakeNaN(model, node) ? Search::Found : Search::GoOn;
    });
    if (!source)
        return {};
    return miss(reader, "its input may be NaN, from the {} {}, which it stops and an activation would not",
                titleOf(model[source]), inQuotes(nameOf(model, model[source])));
}

OrMiss<void> getsNoInfinity(NodeRef reader, ValueRef value, const Model& model) {
    const NodeId source = findUpstream(model, value.id(), [&](const Node& node, ValueId result) {
        if (model[result].type.element != ElementType::Float32 || node.operands.empty())
            return Search::NotThisWay;
        const Op op = info(node.op).twin;
        const bool hasPole = op == Op::Log || op == Op::Rsqrt;
        if (op == Op::Exp || (hasPole && signOf(model, node.operands[unary::input]) != Sign::Positive))
            return Search::Found;
        return info(op).has(Trait::MovesData | Trait::NeverRounds) ? Search::GoOn : Search::NotThisWay;
    });
    if (!source)
        return {};
    return miss(reader, "its input may be infinite, from the {} {}, and it clamps that to the largest float",
                titleOf(model[source]), inQuotes(nameOf(model, model[source])));
}

} // namespace gs::passes
