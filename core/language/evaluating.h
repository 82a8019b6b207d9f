#pragma once

#include "core/language/applying.h"

namespace gs::language {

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

/// The index counts in the lists that the expression asks about.
Result<Evaluation> evaluate(const Expression& expression, const Bindings& bindings, std::size_t index,
                            const Model& model);

/// These are the names about whose tensors the expression asks, as opposed to their count.
std::vector<Variable> tensorsAskedAbout(const Expression& expression);

} // namespace gs::language
