#include "core/base/limits.h"
#include "core/formats/text/literals.h"
#include "core/formats/text/scope.h"
#include "core/ir/assembly.h"
#include "core/language/syntax.h"
#include "core/ops/inference.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs::language {
namespace {

using text::Token;

enum class Part : bool { Match, Replacement };

/// Reads one rule.
class RuleParser {
public:
    RuleParser(text::Lexer& lexer, text::LiteralParser& literals) : _lexer(lexer), _literals(literals) {}

    WrittenRule run() {
        _rule.name = parseName();
        _rule.law =
            printable(_lexer.unquoteString(_lexer.expect(Token::Kind::String, "the rule's law, in double quotes")));
        _lexer.expect("{");
        parseMatch();
        while (_lexer.accept("where")) {
            do
                _rule.conditions.push_back(parseCondition());
            while (_lexer.accept(","));
        }
        if (!_lexer.sees("replace"))
            _lexer.failExpecting(_rule.conditions.empty() ? R"("where" or "replace")" : R"("," or "replace")");
        parseReplacement();
        _lexer.expect("}");
        return std::move(_rule);
    }

private:
    /// To the lexer, each hyphen begins a number.
    std::string parseName() {
        std::string_view name = _lexer.expect(Token::Kind::Word, "the rule's name").text;
        while (_lexer.sees(Token::Kind::Number) && _lexer.peek().text.begin() == name.end())
            name = {name.begin(), _lexer.take().text.end()};
        return std::string(name);
    }

    void parseBlock(std::vector<Statement>& statements, Part part) {
        _lexer.expect("{");
        do {
            if (statements.size() == limits::ruleStatements)
                _lexer.failAt(_lexer.peek(), fmt::format("the limit is {} statements", limits::ruleStatements));
            statements.push_back(parseStatement(part));
            if (_lexer.continuesLine() && !_lexer.sees("}"))
                _lexer.failExpecting("the end of the line");
        } while (!_lexer.accept("}"));
    }

    void parseMatch() {
        _lexer.expect("match");
        parseBlock(_rule.match, Part::Match);
        if (!std::holds_alternative<Call>(_rule.root().source))
            _lexer.failAt(_tokens[_rule.root().results[0]],
                          "a match ends with an operator, whose results are replaced");
        for (const Statement& statement : std::span(_rule.match).first(_rule.match.size() - 1))
            if (std::ranges::none_of(statement.results, [&](Variable result) { return _read.contains(result); }))
                _lexer.failAt(_tokens[statement.results[0]],
                              "nothing in the match reads this. All of it must lead to its last line");
    }

    void parseReplacement() {
        const Token start = _lexer.take();
        _toReplace.insert(_rule.root().results.begin(), _rule.root().results.end());
        parseBlock(_rule.replacement, Part::Replacement);
        if (!_toReplace.empty())
            _lexer.failAt(start, fmt::format("the replacement must define {}, which the match ends with",
                                             inQuotes(_rule.names[*_toReplace.begin()])));
    }

    Variable introduce(const Token& name) {
        _tokens.add(name);
        return _scope.define(_literals.nameOf(name), name, _rule.names.add(printable(_literals.nameOf(name))));
    }

    /// In a match, a new name stands for any tensor.
    Variable read(Part part) {
        const Token name = _literals.nameToken("a tensor's name");
        const Variable variable = part == Part::Match && !_scope.find(_literals.nameOf(name))
                                      ? introduce(name)
                                      : _scope.use(_literals.nameOf(name), name);
        if (_toReplace.contains(variable))
            _lexer.failAt(name, "this is what is being replaced, so the replacement cannot read it");
        return *_read.insert(variable).first;
    }

    Variable bindResult(const Token& name) {
        const std::optional<Variable> known = _scope.find(_literals.nameOf(name));
        return known && _toReplace.erase(*known) > 0 ? *known : introduce(name);
    }

    Blank parseBlank(Part part) {
        _lexer.expect("$");
        const Token name = _lexer.expect(Token::Kind::Word, "a name for the attribute's value");
        Blank blank{std::string(name.text)};
        if (part == Part::Match && !_blanks.find(blank.name))
            _blanks.define(blank.name, name, true);
        _blanks.use(blank.name, name);
        return blank;
    }

    Statement parseStatement(Part part) {
        Statement statement;
        std::vector<Token> names;
        do {
            names.push_back(_literals.nameToken("a statement, such as y = RELU(x)"));
            statement.types.push_back(_lexer.accept(":") ? std::optional(_literals.type()) : std::nullopt);
        } while (_lexer.accept(","));
        _lexer.expect("=");
        if (names.size() == 1 && _lexer.accept("const"))
            _lexer.sees("$")&& part == Part::Replacement ? statement.source = parseBlank(part)
                                                         : statement.source = parseConstant(names[0]);
        else if (names.size() == 1 && part == Part::Replacement && _lexer.peekSecond().text != "(")
            statement.source = read(part);
        else
            statement.source = parseCall(part, names.size());
        for (const Token& name : names)
            statement.results.push_back(bindResult(name));
        return statement;
    }

    Value parseConstant(const Token& name) {
        Value value{.name = _literals.nameOf(name), .type = _literals.type()};
        value.quantization = _literals.quantization();
        value.data = _literals.data(&value.type);
        if (const Result<void> checked = checkValue(value); !checked)
            _lexer.failAt(name, checked.error().message);
        return value;
    }

    Call parseCall(Part part, std::size_t resultCount) {
        const Token name = _lexer.expect(Token::Kind::Word, "an operator, such as ADD");
        const Result<Op> op = expectOperator(name.text);
        if (!op)
            _lexer.failAt(name, op.error().message);
        if (info(*op).effect != Effect::Pure)
            _lexer.failAt(name,
                          fmt::format("{} may do more than compute its results, so no rule can have it", name.text));
        Call call{*op};
        Node sketch{.op = *op, .results = {resultCount, ValueId(0)}};
        _lexer.list("(", ")", [&] {
            sketch.operands.push_back(
                call.operands.emplace_back(_lexer.accept("_") ? Variable() : read(part)) ? ValueId(0) : ValueId());
        });
        if (const Result<void> fits = capture([&] { checkArity(sketch); }); !fits)
            _lexer.failAt(name, fmt::format("{}: {}", name.text, fits.error().message));
        while (_lexer.continuesLine() && _lexer.sees(Token::Kind::Word))
            parseAttribute(call, part);
        if (_lexer.continuesLine() && _lexer.accept("..."))
            call.rest = parseBlank(part);
        return call;
    }

    void parseAttribute(Call& call, Part part) {
        const Token name = _lexer.take();
        const Result<const FieldSpec*> field = attributeNamed({.op = call.op}, name.text);
        if (!field)
            _lexer.failAt(name, field.error().message);
        _lexer.expect("=");
        std::variant<Blank, Attribute> given;
        if (const Token start = _lexer.peek(); _lexer.sees("$"))
            given = parseBlank(part);
        else if (Result<Attribute> value = conform(**field, _literals.attribute()))
            given = std::move(*value);
        else
            _lexer.failAt(start, value.error().message);
        if (!call.attributes.emplace(name.text, std::move(given)).second)
            _lexer.failAt(name, fmt::format("{} is given twice", name.text));
    }

    Condition::Term parseTerm() {
        if (_lexer.sees("$"))
            return parseBlank(Part::Replacement);
        if (!_lexer.sees(Token::Kind::Word) || _lexer.peekSecond().text != "(")
            return _literals.attribute();
        const Token name = _lexer.take();
        const auto* const found = std::ranges::find(propertyNames, name.text);
        if (found == propertyNames.end())
            _lexer.failAt(name, fmt::format("there is no condition {}.{} There are {}.", shortenText(name.text),
                                            suggestion(name.text, propertyNames), fmt::join(propertyNames, ", ")));
        _lexer.expect("(");
        Question question{static_cast<Property>(found - propertyNames.begin()), read(Part::Replacement)};
        if (question.property == Property::Dim) {
            _lexer.expect(",");
            question.axis = _literals.integer();
        }
        _lexer.expect(")");
        return question;
    }

    /// A mistyped word would only make the condition false everywhere.
    void expectComparable(const Condition::Term& term, const Condition::Term& other, const Token& place) const {
        const auto* literal = std::get_if<Attribute>(&term);
        const auto* question = std::get_if<Question>(&other);
        const Symbol* word = literal ? literal->as<Symbol>() : nullptr;
        if (!literal || (!word && (!question || question->property != Property::Dtype)))
            return;
        std::vector<std::string_view> known;
        if (question && question->property == Property::Dtype)
            std::ranges::transform(elementTypes(), std::back_inserter(known), &ElementInfo::name);
        else if (std::holds_alternative<Blank>(other))
            known = membersFor(std::get<Blank>(other));
        if (!word || std::ranges::count(known, word->name) == 0)
            _lexer.failAt(place, fmt::format("this is nothing that the other side can be.{}",
                                             word ? suggestion(word->name, known) : ""));
    }

    std::vector<std::string_view> membersFor(const Blank& blank) const {
        std::vector<std::string_view> members;
        for (const Statement& statement : _rule.match)
            if (const auto* call = std::get_if<Call>(&statement.source))
                for (const auto& [name, given] : call->attributes)
                    if (const EnumSpec* choices = info(call->op).options->find(name)->enumeration;
                        choices && std::holds_alternative<Blank>(given) && std::get<Blank>(given).name == blank.name)
                        std::ranges::transform(choices->members, std::back_inserter(members), &EnumSpec::Member::name);
        return members;
    }

    Condition parseCondition() {
        static constexpr auto marks = std::to_array<std::string_view>({"==", "!=", "<", "<=", ">", ">="});
        const Token start = _lexer.peek();
        const bool isNegated = _lexer.accept("not");
        Condition condition{parseTerm(), Relation::Equal, Attribute(!isNegated)};
        if (const auto* question = std::get_if<Question>(&condition.left);
            !question || question->property > Property::Static) {
            const auto* const mark = std::ranges::find(marks, _lexer.peek().text);
            if (isNegated)
                _lexer.failAt(start, "not goes before constant, one_use, output or static");
            if (mark == marks.end())
                _lexer.failExpecting("a comparison, such as ==");
            condition.relation = static_cast<Relation>(mark - marks.begin());
            _lexer.take();
            const Token second = _lexer.peek();
            condition.right = parseTerm();
            expectComparable(condition.left, condition.right, start);
            expectComparable(condition.right, condition.left, second);
        }
        condition.text = printable(std::string_view(start.text.begin(), _lexer.last().text.end()));
        return condition;
    }

    text::Lexer& _lexer;
    text::LiteralParser& _literals;
    WrittenRule _rule;
    text::Scope<Variable> _scope{_lexer, "name"};
    text::Scope<bool> _blanks{_lexer, "attribute value"};
    Indexed<Variable, Token> _tokens;
    std::set<Variable> _read;
    std::set<Variable> _toReplace;
};

} // namespace

std::vector<WrittenRule> parseRules(std::string_view source) {
    text::Lexer lexer(source);
    text::LiteralParser literals(lexer, [&](const Token& sigil, const Token& /*name*/) -> Attribute {
        lexer.failAt(sigil, "a rule cannot refer to a graph or a tensor here");
    });
    std::vector<WrittenRule> rules;
    do {
        lexer.expect("rule");
        const Token name = lexer.peek();
        WrittenRule rule = RuleParser(lexer, literals).run();
        if (std::ranges::count(rules, rule.name, &WrittenRule::name) > 0)
            lexer.failAt(name, fmt::format("there is a rule {} already", shortenText(rule.name)));
        rules.push_back(std::move(rule));
    } while (!lexer.sees(Token::Kind::End));
    return rules;
}

} // namespace gs::language
