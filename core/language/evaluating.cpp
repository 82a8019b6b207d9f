#include "core/language/evaluating.h"

#include "core/base/words.h"
#include "core/formats/text/text.h"

namespace gs::language {
namespace {

Result<Evaluation> answerTo(const Question& question, const Bindings& bindings, std::size_t index) {
    const std::string& name = bindings.rule->names[question.of];
    if (question.property == Property::Count) {
        const std::size_t count = bindings.tensors.at(question.of).size();
        return evaluationOf(static_cast<std::int64_t>(count),
                            fmt::format("{} has {}", name, formatCount(count, "tensor")));
    }
    const ValueRef tensor = bindings.at(question.of, index).tensor;
    const auto either = [&](bool holds, const char* yes, const char* no) {
        return evaluationOf(holds, name + (holds ? yes : no));
    };
    switch (question.property) {
    case Property::OneUse:
        return either(tensor.hasOneUse(), " has one use",
                      tensor.isPinned() ? " is an input or an output" : " is also used elsewhere");
    case Property::Output: return either(tensor.isPinned() && tensor.producer(), " is an output", " is not an output");
    default: return answerAbout(*tensor, name, question);
    }
}

} // namespace

Result<std::size_t> Bindings::commonLengthOf(std::span<const Variable> variables) const {
    Variable first;
    for (const Variable variable : variables) {
        if (!rule->lists.contains(variable))
            continue;
        first = first ? first : variable;
        if (tensors.at(variable).size() != tensors.at(first).size())
            return error("the lists {} and {} differ in length", rule->names[first], rule->names[variable]);
    }
    return first ? tensors.at(first).size() : 1;
}

Result<Evaluation> evaluate(const Expression& expression, const Bindings& bindings, std::size_t index,
                            const Model& model) {
    const auto answer = [&](const Question& question) { return answerTo(question, bindings, index); };
    const auto valueOf = [&](const Blank& blank) {
        const Attribute value = bindings.attributes.at(blank.name).value_or(Ints());
        return evaluationOf(value, fmt::format("${} is {}", blank.name, shortenText(text::toString(model, value), 60)));
    };
    return expressions::evaluate(expression, {answer, valueOf});
}

} // namespace gs::language
