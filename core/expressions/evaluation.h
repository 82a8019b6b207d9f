#pragma once

#include "core/base/result.h"
#include "core/expressions/expression.h"
#include "core/ir/entities.h"

namespace gs::expressions {

/// An Evaluation is what an expression comes to at one place.
struct Evaluation {
    /// A bool is 0 or 1.
    std::vector<double> numbers;
    /// One number has no axes.
    Shape shape;
    bool isInteger = true;
    /// An element type, an enum's member or a string has a word in place of numbers.
    std::optional<std::string> word;
    /// The statement, such as "x is i8", is for the reason of a miss. A plain value has none.
    std::string statement;

    bool isList() const { return !shape.empty(); }
};

/// A Place is where an expression is asked: at the match of a rule, or at an operator that a target judges.
struct Place {
    std::function<Result<Evaluation>(const Question&)> answer;
    std::function<Result<Evaluation>(const Blank&)> valueOf;
};

Result<Evaluation> evaluate(const Expression& expression, const Place& place);

Result<Evaluation> evaluationOf(const Attribute& value, std::string statement = {});
/// This answers what the tensor alone can tell, which is all but its uses and the length of its list.
Result<Evaluation> answerAbout(const Value& tensor, const std::string& name, const Question& question);

/// One number is compared with each of a list. Two lists differ if they do anywhere.
bool holds(const Evaluation& left, Relation relation, const Evaluation& right);

/// These are the names about whose tensors the expression asks, as opposed to their count.
std::vector<Variable> tensorsAskedAbout(const Expression& expression);

} // namespace gs::expressions
