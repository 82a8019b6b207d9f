#include "core/language/evaluating.h"

#include "core/base/words.h"
#include "core/formats/text/text.h"
#include "core/ir/elements.h"

#include <algorithm>
#include <cmath>

namespace gs::language {
namespace {

Result<Evaluation> evaluationOf(const Attribute& value, std::string statement = {}) {
    Evaluation result{.statement = std::move(statement)};
    if (value.as<Symbol>() || value.as<std::string>()) {
        result.word = value.as<Symbol>() ? value.as<Symbol>()->name : *value.as<std::string>();
        return result;
    }
    const std::optional<List> items = unpackSequence(value);
    if (items)
        result.shape = {std::ssize(*items)};
    for (const Attribute& item : items.value_or(List{value})) {
        if (const auto* real = item.as<float>())
            result.numbers.push_back(*real);
        else if (const auto* integer = item.as<std::int64_t>())
            result.numbers.push_back(static_cast<double>(*integer));
        else if (const auto* flag = item.as<bool>())
            result.numbers.push_back(*flag ? 1 : 0);
        else
            return error("it has what is neither numbers nor a word");
        result.isInteger &= item.as<float>() == nullptr;
    }
    return result;
}

Result<Evaluation> elementsOf(ValueRef tensor, const std::string& name) {
    if (!tensor.isConstant() || !holdsNumbers(tensor.element()))
        return error("{} is not a constant of plain numbers", name);
    Evaluation result{
        .shape = tensor.shape(), .isInteger = !isFloat(tensor.element()), .statement = name + " holds other values"};
    for (std::size_t index = 0; std::cmp_less(index, sizeOf(tensor.shape())); ++index)
        result.numbers.push_back(toDouble(numberAt(tensor.element(), *tensor->data, index)));
    return result;
}

Result<Evaluation> dimensionsOf(const Question& question, ValueRef tensor, const std::string& name) {
    if (!tensor->type.shape)
        return error("the rank of {} is unknown", name);
    Shape dims = tensor.shape();
    const std::string statement = fmt::format("{} is {}", name, toString(tensor->type));
    if (question.property == Property::Rank)
        return evaluationOf(std::int64_t{std::ssize(dims)}, statement);
    if (question.property == Property::Dim && (question.axis < -std::ssize(dims) || question.axis >= std::ssize(dims)))
        return error("{}", statement);
    if (question.property != Property::Shape)
        dims = {question.property == Property::Size ? sizeOf(dims) : dims[axisIn(question.axis, dims.size())]};
    if (!isStatic(dims))
        return error("{}, and a ? is known only when the model runs", statement);
    return evaluationOf(question.property == Property::Shape ? Attribute(dims) : Attribute(dims[0]), statement);
}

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
    case Property::Constant: return either(tensor.isConstant(), " is a constant", " is not a constant");
    case Property::OneUse:
        return either(tensor.hasOneUse(), " has one use",
                      tensor.isPinned() ? " is an input or an output" : " is also used elsewhere");
    case Property::Output: return either(tensor.isPinned() && tensor.producer(), " is an output", " is not an output");
    case Property::Static: return either(tensor.hasStaticShape(), " has a fixed shape", " has a dynamic shape");
    case Property::Dtype:
        return evaluationOf(std::string(info(tensor.element()).name),
                            fmt::format("{} is {}", name, info(tensor.element()).name));
    case Property::Value: return elementsOf(tensor, name);
    default: return dimensionsOf(question, tensor, name);
    }
}

double calculateNumber(Calculation::Kind kind, double a, double b) {
    switch (kind) {
    case Calculation::Kind::Sum: return a + b;
    case Calculation::Kind::Difference: return a - b;
    case Calculation::Kind::Product: return a * b;
    case Calculation::Kind::Quotient: return a / b;
    default: return a - b * std::floor(a / b);
    }
}

/// One number goes with each of a list. What is not whole is rounded to float32, as the numbers in a model are.
Result<Evaluation> calculatePair(Calculation::Kind kind, const Evaluation& left, const Evaluation& right) {
    const bool isLeftLonger = left.numbers.size() != 1 || (right.numbers.size() == 1 && left.isList());
    const Evaluation& longer = isLeftLonger ? left : right;
    const Evaluation& shorter = isLeftLonger ? right : left;
    if (shorter.numbers.size() != 1 && shorter.numbers.size() != longer.numbers.size())
        return error("it calculates with lists of {} and {} numbers", left.numbers.size(), right.numbers.size());
    Evaluation result{.shape = longer.shape, .isInteger = left.isInteger && right.isInteger};
    for (std::size_t index = 0; index < longer.numbers.size(); ++index) {
        const double number = calculateNumber(kind, left.numbers[index % left.numbers.size()],
                                              right.numbers[index % right.numbers.size()]);
        if (!(std::abs(number) <= std::numeric_limits<float>::max()))
            return error("its arithmetic gives no finite number");
        result.isInteger &= number == std::trunc(number);
        result.numbers.push_back(number);
    }
    for (double& number : result.numbers)
        number = result.isInteger ? number : double{static_cast<float>(number)};
    return result;
}

Evaluation joinIntoList(const std::vector<Evaluation>& parts) {
    Evaluation list;
    for (const Evaluation& part : parts) {
        std::ranges::copy(part.numbers, std::back_inserter(list.numbers));
        list.isInteger &= part.isInteger;
    }
    list.shape = {std::ssize(list.numbers)};
    return list;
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
    if (const auto* value = expression.as<Attribute>())
        return evaluationOf(*value);
    if (const auto* question = expression.as<Question>())
        return answerTo(*question, bindings, index);
    if (const auto* blank = expression.as<Blank>()) {
        const Attribute value = bindings.attributes.at(blank->name).value_or(Ints());
        return evaluationOf(value,
                            fmt::format("${} is {}", blank->name, shortenText(text::toString(model, value), 60)));
    }
    const Calculation& calculation = *expression.as<Calculation>();
    std::vector<Evaluation> operands;
    std::string statement;
    for (const Expression& operand : calculation.operands) {
        GS_TRY(evaluated, evaluate(operand, bindings, index, model));
        if (evaluated.word)
            return error("it calculates with the word {}", shortenText(*evaluated.word, 40));
        if (statement.find(evaluated.statement) == std::string::npos)
            statement += (statement.empty() ? "" : ", and ") + evaluated.statement;
        operands.push_back(std::move(evaluated));
    }
    GS_TRY(result, calculation.kind == Calculation::Kind::List
                       ? joinIntoList(operands)
                       : calculatePair(calculation.kind, operands[0], operands[1]));
    result.statement = std::move(statement);
    return std::move(result);
}

std::vector<Variable> tensorsAskedAbout(const Expression& expression) {
    std::vector<Variable> variables;
    for (const Question& question : expression.questions())
        if (question.property != Property::Count)
            variables.push_back(question.of);
    return variables;
}

} // namespace gs::language
