#include "core/language/evaluating.h"

#include <algorithm>

namespace gs::language {
namespace {

/// The result is empty if the condition holds. Otherwise it is what there is to say, which may be nothing.
std::optional<std::string> whyNotAt(const Condition& condition, const Bindings& bindings, std::size_t index,
                                    const Model& model) {
    const Result<Evaluation> left = evaluate(condition.left, bindings, index, model);
    const Result<Evaluation> right = evaluate(condition.right, bindings, index, model);
    if (!left || !right)
        return (left ? right : left).error().message;
    if (holds(*left, condition.relation, *right))
        return std::nullopt;
    if (left->statement.find(right->statement) != std::string::npos)
        return left->statement;
    return left->statement + (left->statement.empty() ? "" : ", and ") + right->statement;
}

/// A condition on a list must hold for each of its tensors.
OrMiss<void> checkCondition(const Condition& condition, const Bindings& bindings, Builder& builder) {
    const auto missAt = [&](NodeRef culprit, const std::string& why) {
        return miss(culprit, "the condition {} does not hold{}{}", condition.text, why.empty() ? "" : ": ", why);
    };
    std::vector<Variable> asked = tensorsAskedAbout(condition.left);
    std::ranges::copy(tensorsAskedAbout(condition.right), std::back_inserter(asked));
    const Result<std::size_t> length = bindings.commonLengthOf(asked);
    if (!length)
        return missAt(builder.root(), length.error().message);
    for (std::size_t index = 0; index < *length; ++index)
        if (const std::optional<std::string> why = whyNotAt(condition, bindings, index, builder.model()))
            return missAt(asked.empty() ? builder.root() : bindings.at(asked[0], index).culprit, *why);
    return {};
}

bool computes(const Statement& statement) {
    const auto* call = std::get_if<Call>(&statement.source);
    return call && !info(call->op).has(Trait::MovesData) && call->op != Op::Shape;
}

bool asksForElement(const WrittenRule& rule, std::string_view element) {
    return std::ranges::any_of(rule.conditions, [&](const Condition& condition) {
        const auto* literal = condition.right.as<Attribute>();
        return condition.relation == Relation::Equal && literal && *literal == Attribute(Symbol{std::string(element)});
    });
}

/// On integers, the rounding and the kernels that runtimes have are others, and the check cannot run them all.
OrMiss<void> checkElements(const WrittenRule& rule, NodeRef root) {
    if (std::ranges::none_of(rule.match, computes) && std::ranges::none_of(rule.replacement, computes))
        return {};
    for (const ValueRef tensor : {root.result(), root.input() ? root.input() : root.result()}) {
        const std::string_view element = info(tensor.element()).name;
        if (tensor.element() != ElementType::Float32 && tensor.element() != ElementType::Bool &&
            !asksForElement(rule, element))
            return miss(root, "it computes in {0}, which a rule takes only if it says so, as in dtype({1}) == {0}",
                        element, rule.names[rule.root().results[0].variable]);
    }
    return {};
}

} // namespace

std::optional<FailedCondition> checkConditions(const Bindings& bindings, Builder& builder) {
    const std::vector<Condition>& conditions = bindings.rule->conditions;
    for (std::size_t position = 0; position < conditions.size(); ++position)
        if (OrMiss<void> checked = checkCondition(conditions[position], bindings, builder); !checked)
            return FailedCondition{position, std::move(checked.error())};
    if (OrMiss<void> checked = checkElements(*bindings.rule, builder.root()); !checked)
        return FailedCondition{conditions.size(), std::move(checked.error())};
    return std::nullopt;
}

} // namespace gs::language
