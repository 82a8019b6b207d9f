#include "core/expressions/parser.h"

#include "core/base/limits.h"
#include "core/base/words.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs::expressions {
namespace {

using Kind = Calculation::Kind;
using text::Token;

Expression calculate(Kind kind, Expression left, Expression right) {
    return {Calculation{kind, {std::move(left), std::move(right)}}};
}

/// To the lexer, a minus and the word behind it are one number.
bool isNegatedTerm(const Token& token) {
    const std::string_view rest = token.text.substr(std::min<std::size_t>(token.text.size(), 1));
    const bool isLiteral =
        rest == "inf" || rest == "nan" ||
        (!rest.empty() && (std::isdigit(static_cast<unsigned char>(rest[0])) != 0 || rest[0] == '.'));
    return token.text.starts_with('-') && !isLiteral;
}

} // namespace

Expression ExpressionParser::parse() {
    _factors = 0;
    return parseSum();
}

/// A mistyped word would only make the condition false everywhere.
void ExpressionParser::expectComparable(const Expression& term, const Expression& other, const Token& place) const {
    const auto* literal = term.as<Attribute>();
    const bool asksForElement = other.as<Question>() && other.as<Question>()->property == Property::Dtype;
    const Symbol* word = literal ? literal->as<Symbol>() : nullptr;
    if (!literal || (!word && !asksForElement))
        return;
    std::vector<std::string_view> known;
    if (asksForElement)
        std::ranges::transform(elementTypes(), std::back_inserter(known), &ElementInfo::name);
    else if (const auto* blank = other.as<Blank>())
        known = _names.membersOf(*blank);
    if (!word || std::ranges::count(known, word->name) == 0)
        _lexer.failAt(place, fmt::format("this is nothing that the other side can be.{}",
                                         word ? suggestion(word->name, known) : ""));
}

Condition ExpressionParser::parseCondition() {
    static constexpr auto marks = std::to_array<std::string_view>({"==", "!=", "<", "<=", ">", ">="});
    const Token start = _lexer.peek();
    const bool isNegated = _lexer.accept("not");
    Condition condition{parse(), Relation::Equal, {Attribute(!isNegated)}};
    if (const auto* question = condition.left.as<Question>(); !question || question->property > Property::Sparse) {
        const auto* const mark = std::ranges::find(marks, _lexer.peek().text);
        if (isNegated)
            _lexer.failAt(start, "not goes before constant, one_use, output, static, given or sparse");
        if (mark == marks.end())
            _lexer.failExpecting("a comparison, such as ==");
        condition.relation = static_cast<Relation>(mark - marks.begin());
        _lexer.take();
        const Token second = _lexer.peek();
        condition.right = parse();
        expectComparable(condition.left, condition.right, start);
        expectComparable(condition.right, condition.left, second);
    }
    condition.text = printable(std::string_view(start.text.begin(), _lexer.last().text.end()));
    return condition;
}

bool ExpressionParser::acceptOperator(char mark) {
    if (!_lexer.continuesLine() || !_lexer.peek().text.starts_with(mark))
        return false;
    _lexer.shortenNext(1);
    _lexer.take();
    return true;
}

Expression ExpressionParser::parseSum() {
    Expression sum = parseProduct();
    for (;;) {
        if (acceptOperator('+'))
            sum = calculate(Kind::Sum, std::move(sum), parseProduct());
        else if (acceptOperator('-'))
            sum = calculate(Kind::Difference, std::move(sum), parseProduct());
        else
            return sum;
    }
}

Expression ExpressionParser::parseProduct() {
    Expression product = parseFactor();
    for (;;) {
        if (acceptOperator('*'))
            product = calculate(Kind::Product, std::move(product), parseFactor());
        else if (acceptOperator('/'))
            product = calculate(Kind::Quotient, std::move(product), parseFactor());
        else if (acceptOperator('%'))
            product = calculate(Kind::Remainder, std::move(product), parseFactor());
        else
            return product;
    }
}

Expression ExpressionParser::parseFactor() {
    if (++_factors > limits::ruleStatements)
        _lexer.failAt(_lexer.peek(), fmt::format("the limit for an expression is {} terms", limits::ruleStatements));
    if (isNegatedTerm(_lexer.peek())) {
        _lexer.shortenNext(1);
        _lexer.take();
        return calculate(Kind::Product, {Attribute(std::int64_t{-1})}, parseFactor());
    }
    if (_lexer.accept("(")) {
        Expression inner = parseSum();
        _lexer.expect(")");
        return inner;
    }
    if (_lexer.sees("$"))
        return {_names.readBlank()};
    if (_lexer.sees("["))
        return parseList();
    if (_lexer.sees(Token::Kind::Word) && _lexer.peekSecond().text == "(" && !_lexer.sees("bits"))
        return {parseQuestion()};
    // A name may hold a slash, so the lexer has not stopped at one.
    if (_lexer.sees(Token::Kind::Number))
        _lexer.shortenNext(_lexer.peek().text.find('/'));
    return {_literals.attribute()};
}

/// A list of plain values is a plain value, and may be of any length.
Expression ExpressionParser::parseList() {
    Calculation list{Kind::List};
    List values;
    _lexer.list("[", "]", [&] {
        list.operands.push_back(parseSum());
        if (const auto* value = list.operands.back().as<Attribute>()) {
            values.push_back(*value);
            --_factors;
        }
    });
    if (values.size() == list.operands.size())
        return {packSequence(std::move(values))};
    return {std::move(list)};
}

Question ExpressionParser::parseQuestion() {
    const Token name = _lexer.take();
    const auto* const found = std::ranges::find(propertyNames, name.text);
    if (found == propertyNames.end())
        _lexer.failAt(name, fmt::format("there is no condition {}.{} There are {}.", shortenText(name.text),
                                        suggestion(name.text, propertyNames), fmt::join(propertyNames, ", ")));
    _lexer.expect("(");
    Question question{static_cast<Property>(found - propertyNames.begin()), _names.readTensor()};
    if (question.property == Property::Dim) {
        _lexer.expect(",");
        question.axis = _literals.integer();
    }
    _lexer.expect(")");
    return question;
}

} // namespace gs::expressions
