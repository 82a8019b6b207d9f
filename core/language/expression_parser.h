#pragma once

#include "core/formats/text/literals.h"
#include "core/language/syntax.h"

namespace gs::language {

/// An ExpressionParser reads the arithmetic of conditions, attributes and constants. An expression ends with its line.
class ExpressionParser {
public:
    /// The names in an expression are those of the rule around it.
    struct Names {
        std::function<Variable()> readTensor;
        std::function<Blank()> readBlank;
    };

    ExpressionParser(text::Lexer& lexer, text::LiteralParser& literals, Names names)
        : _lexer(lexer), _literals(literals), _names(std::move(names)) {}

    Expression parse();

private:
    Expression parseSum();
    Expression parseProduct();
    Expression parseFactor();
    Expression parseList();
    Question parseQuestion();
    bool acceptOperator(char mark);

    text::Lexer& _lexer;
    text::LiteralParser& _literals;
    Names _names;
    std::size_t _factors = 0;
};

} // namespace gs::language
