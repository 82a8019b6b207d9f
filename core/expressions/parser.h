#pragma once

#include "core/expressions/expression.h"
#include "core/formats/text/literals.h"

namespace gs::expressions {

/// An ExpressionParser reads the arithmetic of conditions, attributes and constants. An expression ends with its line.
class ExpressionParser {
public:
    /// The names in an expression are those of the rule or the target around it.
    struct Names {
        std::function<Variable()> readTensor;
        std::function<Blank()> readBlank;
        /// These are the words that the attribute can be.
        std::function<std::vector<std::string_view>(const Blank&)> membersOf;
    };

    ExpressionParser(text::Lexer& lexer, text::LiteralParser& literals, Names names)
        : _lexer(lexer), _literals(literals), _names(std::move(names)) {}

    Expression parse();
    Condition parseCondition();

private:
    Expression parseSum();
    Expression parseProduct();
    Expression parseFactor();
    Expression parseList();
    Question parseQuestion();
    bool acceptOperator(char mark);
    void expectComparable(const Expression& term, const Expression& other, const text::Token& place) const;

    text::Lexer& _lexer;
    text::LiteralParser& _literals;
    Names _names;
    std::size_t _factors = 0;
};

} // namespace gs::expressions
