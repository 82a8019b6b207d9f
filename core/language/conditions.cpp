#include "core/base/words.h"
#include "core/formats/text/text.h"
#include "core/ir/elements.h"
#include "core/language/applying.h"

#include <algorithm>

namespace gs::language {
namespace {

/// One side of a comparison.
struct Answer {
    /// A bool is 0 or 1.
    std::vector<double> numbers;
    bool isList = false;
    /// An element type, an enum's member or a string, in place of numbers.
    std::optional<std::string> word;
    /// "x is i8", for the reason of a miss. Empty for a literal.
    std::string statement;
};

Answer answerFrom(const Attribute& value) {
    if (value.as<Symbol>() || value.as<std::string>())
        return {.word = value.as<Symbol>() ? value.as<Symbol>()->name : *value.as<std::string>()};
    const std::optional<List> items = unpackSequence(value);
    Answer answer{.isList = items.has_value()};
    for (const Attribute& item : items.value_or(List{value})) {
        if (!item.as<bool>() && !item.as<float>() && !item.as<std::int64_t>())
            fail("a condition compares what is neither numbers nor a word");
        answer.numbers.push_back(item.as<bool>()    ? *item.as<bool>()
                                 : item.as<float>() ? double{*item.as<float>()}
                                                    : static_cast<double>(*item.as<std::int64_t>()));
    }
    return answer;
}

Answer makeAnswer(const Attribute& value, std::string statement) {
    Answer answer = answerFrom(value);
    answer.statement = std::move(statement);
    return answer;
}

Result<Answer> elementsOf(ValueRef tensor, const std::string& name) {
    if (!tensor.isConstant() || !holdsNumbers(tensor.element()))
        return error("{} is not a constant of plain numbers", name);
    Answer answer{.isList = !tensor.shape().empty(), .statement = name + " holds other values"};
    for (std::size_t index = 0; std::cmp_less(index, sizeOf(tensor.shape())); ++index)
        answer.numbers.push_back(toDouble(numberAt(tensor.element(), *tensor->data, index)));
    return answer;
}

Result<Answer> dimensionsOf(const Question& question, ValueRef tensor, const std::string& name) {
    if (!tensor->type.shape)
        return error("the rank of {} is unknown", name);
    Shape dims = tensor.shape();
    const std::string statement = fmt::format("{} is {}", name, toString(tensor->type));
    if (question.property == Property::Rank)
        return makeAnswer(std::int64_t{std::ssize(dims)}, statement);
    if (question.property == Property::Dim && (question.axis < -std::ssize(dims) || question.axis >= std::ssize(dims)))
        return error("{}", statement);
    if (question.property != Property::Shape)
        dims = {question.property == Property::Size ? sizeOf(dims) : dims[axisIn(question.axis, dims.size())]};
    if (!isStatic(dims))
        return error("{}, and a ? is known only when the model runs", statement);
    return makeAnswer(question.property == Property::Shape ? Attribute(dims) : Attribute(dims[0]), statement);
}

Result<Answer> answerTo(const Question& question, ValueRef tensor, const std::string& name) {
    const auto either = [&](bool holds, const char* yes, const char* no) {
        return makeAnswer(holds, name + (holds ? yes : no));
    };
    switch (question.property) {
    case Property::Constant: return either(tensor.isConstant(), " is a constant", " is not a constant");
    case Property::OneUse:
        return either(tensor.hasOneUse(), " has one use",
                      tensor.isPinned() ? " is an input or an output" : " is also used elsewhere");
    case Property::Output: return either(tensor.isPinned() && tensor.producer(), " is an output", " is not an output");
    case Property::Static: return either(tensor.hasStaticShape(), " has a fixed shape", " has a dynamic shape");
    case Property::Dtype:
        return makeAnswer(std::string(info(tensor.element()).name),
                          fmt::format("{} is {}", name, info(tensor.element()).name));
    case Property::Value: return elementsOf(tensor, name);
    default: return dimensionsOf(question, tensor, name);
    }
}

bool relates(double a, Relation relation, double b) {
    return std::array{a == b, a != b, a<b, a <= b, a> b, a >= b}[static_cast<std::size_t>(relation)];
}

/// One number is compared with each of a list. Two lists differ if they do anywhere.
bool holds(const Answer& left, Relation relation, const Answer& right) {
    if (left.word || right.word)
        return left.word == right.word ? relation == Relation::Equal : relation == Relation::Unequal;
    if (left.isList && right.isList)
        return relation == Relation::Unequal ? left.numbers != right.numbers
                                             : std::ranges::equal(left.numbers, right.numbers, [&](double a, double b) {
                                                   return relates(a, relation, b);
                                               });
    return std::ranges::all_of(left.isList ? left.numbers : right.numbers, [&](double each) {
        return left.isList ? relates(each, relation, right.numbers[0]) : relates(left.numbers[0], relation, each);
    });
}

class ConditionChecker {
public:
    ConditionChecker(const WrittenRule& rule, const Bindings& bindings, Builder& builder)
        : _rule(rule), _bindings(bindings), _builder(builder) {}

    OrMiss<void> check(const Condition& condition) const {
        const Result<Answer> left = evaluate(condition.left);
        const Result<Answer> right = evaluate(condition.right);
        if (left && right && holds(*left, condition.relation, *right))
            return {};
        std::string why = !left ? left.error().message : !right ? right.error().message : left->statement;
        if (left && right && !right->statement.empty())
            why += (why.empty() ? "" : ", and ") + right->statement;
        const auto* question = std::get_if<Question>(&condition.left);
        return miss(question ? _bindings.culprits[question->of] : _builder.root(), "the condition {} does not hold{}{}",
                    condition.text, why.empty() ? "" : ": ", why);
    }

    /// On integers, the rounding and the kernels that runtimes have are others, and the check cannot run them all.
    OrMiss<void> checkElements() const {
        const NodeRef root = _builder.root();
        if (std::ranges::none_of(_rule.match, computes) && std::ranges::none_of(_rule.replacement, computes))
            return {};
        for (const ValueRef tensor : {root.result(), root.input() ? root.input() : root.result()})
            if (const std::string_view element = info(tensor.element()).name;
                tensor.element() != ElementType::Float32 && tensor.element() != ElementType::Bool && !asksFor(element))
                return miss(root, "it computes in {0}, which a rule takes only if it says so, as in dtype({1}) == {0}",
                            element, _rule.names[_rule.root().results[0]]);
        return {};
    }

private:
    static bool computes(const Statement& statement) {
        const auto* call = std::get_if<Call>(&statement.source);
        return call && !info(call->op).has(Trait::MovesData) && call->op != Op::Shape;
    }

    bool asksFor(std::string_view element) const {
        return std::ranges::any_of(_rule.conditions, [&](const Condition& condition) {
            const auto* literal = std::get_if<Attribute>(&condition.right);
            return condition.relation == Relation::Equal && literal &&
                   *literal == Attribute(Symbol{std::string(element)});
        });
    }

    Result<Answer> evaluate(const Condition::Term& term) const {
        if (const auto* question = std::get_if<Question>(&term))
            return answerTo(*question, _bindings.tensors[question->of], _rule.names[question->of]);
        const auto* blank = std::get_if<Blank>(&term);
        if (!blank)
            return answerFrom(std::get<Attribute>(term));
        const Attribute value = _bindings.attributes.at(blank->name).value_or(Ints());
        return makeAnswer(
            value, fmt::format("${} is {}", blank->name, shortenText(text::toString(_builder.model(), value), 60)));
    }

    const WrittenRule& _rule;
    const Bindings& _bindings;
    Builder& _builder;
};

} // namespace

OrMiss<void> checkConditions(const WrittenRule& rule, const Bindings& bindings, Builder& builder) {
    const ConditionChecker examiner(rule, bindings, builder);
    for (const Condition& condition : rule.conditions) {
        GS_CHECK(examiner.check(condition));
    }
    return examiner.checkElements();
}

} // namespace gs::language
