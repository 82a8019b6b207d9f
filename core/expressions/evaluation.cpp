#include "core/expressions/evaluation.h"

#include "core/base/words.h"
#include "core/ir/elements.h"
#include "core/ops/infer/operation.h"

#include <algorithm>
#include <cmath>

namespace gs::expressions {
namespace {

Result<Evaluation> elementsOf(const Value& tensor, const std::string& name) {
    if (!tensor.isPlainConstant() || !holdsNumbers(tensor.type.element))
        return error("{} is not a constant of plain numbers", name);
    Evaluation result{.shape = *tensor.type.shape,
                      .isInteger = !isFloat(tensor.type.element),
                      .statement = name + " holds other values"};
    for (std::size_t index = 0; std::cmp_less(index, sizeOf(*tensor.type.shape)); ++index)
        result.numbers.push_back(toDouble(numberAt(tensor.type.element, *tensor.data, index)));
    return result;
}

Result<Evaluation> dimensionsOf(const Question& question, const Value& tensor, const std::string& name) {
    if (!tensor.type.shape)
        return error("the rank of {} is unknown", name);
    Shape dims = *tensor.type.shape;
    const std::string statement = fmt::format("{} is {}", name, toString(tensor.type));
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

/// A tensor with one scale gives one number, which goes with each of a list.
template <class List>
Result<Evaluation> oneOrAll(const List& numbers, const std::string& statement) {
    return evaluationOf(numbers.size() == 1 ? Attribute(numbers[0]) : Attribute(numbers), statement);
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

bool relates(double a, Relation relation, double b) {
    switch (relation) {
    case Relation::Equal: return a == b;
    case Relation::Unequal: return a != b;
    case Relation::Less: return a < b;
    case Relation::AtMost: return a <= b;
    case Relation::Greater: return a > b;
    default: return a >= b;
    }
}

} // namespace

Result<Evaluation> evaluationOf(const Attribute& value, std::string statement) {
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

Result<Evaluation> answerAbout(const Value& tensor, const std::string& name, const Question& question) {
    const auto either = [&](bool isSo, const char* yes, const char* no) {
        return evaluationOf(isSo, name + (isSo ? yes : no));
    };
    const std::string_view element = info(tensor.type.element).name;
    const Quantization& scales = tensor.quantization;
    switch (question.property) {
    case Property::Constant: return either(tensor.isPlainConstant(), " is a constant", " is not a constant");
    case Property::Static:
        return either(tensor.type.shape && isStatic(*tensor.type.shape), " has a fixed shape", " has a dynamic shape");
    case Property::Given: return evaluationOf(true, name + " is given");
    case Property::Sparse: return either(tensor.details.has("sparsity"), " is sparse", " is not sparse");
    case Property::Dtype: return evaluationOf(std::string(element), fmt::format("{} is {}", name, element));
    case Property::Value: return elementsOf(tensor, name);
    case Property::Scale: return oneOrAll(scales.scale, name + " has another scale");
    case Property::ZeroPoint: return oneOrAll(scales.zeroPoint, name + " has another zero point");
    case Property::Scales:
        return evaluationOf(std::int64_t{std::ssize(scales.scale)},
                            fmt::format("{} has {}", name, formatCount(scales.scale.size(), "scale")));
    case Property::Bytes:
        if (const std::optional<std::size_t> size = tensor.type.byteSize())
            return evaluationOf(static_cast<std::int64_t>(*size), fmt::format("{} takes {} bytes", name, *size));
        return error("the size of {} is known only when the model runs", name);
    default: return dimensionsOf(question, tensor, name);
    }
}

Result<Evaluation> evaluate(const Expression& expression, const Place& place) {
    if (const auto* value = expression.as<Attribute>())
        return evaluationOf(*value);
    if (const auto* question = expression.as<Question>())
        return place.answer(*question);
    if (const auto* blank = expression.as<Blank>())
        return place.valueOf(*blank);
    const Calculation& calculation = *expression.as<Calculation>();
    std::vector<Evaluation> operands;
    std::string statement;
    for (const Expression& operand : calculation.operands) {
        GS_TRY(evaluated, evaluate(operand, place));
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

bool holds(const Evaluation& left, Relation relation, const Evaluation& right) {
    if (left.word || right.word)
        return left.word == right.word ? relation == Relation::Equal : relation == Relation::Unequal;
    if (left.isList() && right.isList())
        return relation == Relation::Unequal ? left.numbers != right.numbers
                                             : std::ranges::equal(left.numbers, right.numbers, [&](double a, double b) {
                                                   return relates(a, relation, b);
                                               });
    return std::ranges::all_of(left.isList() ? left.numbers : right.numbers, [&](double each) {
        return left.isList() ? relates(each, relation, right.numbers[0]) : relates(left.numbers[0], relation, each);
    });
}

std::vector<Variable> tensorsAskedAbout(const Expression& expression) {
    std::vector<Variable> variables;
    for (const Question& question : expression.questions())
        if (question.property != Property::Count)
            variables.push_back(question.of);
    return variables;
}

} // namespace gs::expressions
