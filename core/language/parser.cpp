#include "core/expressions/parser.h"
#include "core/base/limits.h"
#include "core/formats/text/scope.h"
#include "core/ir/assembly.h"
#include "core/language/syntax.h"
#include "core/ops/inference.h"

#include <algorithm>

namespace gs::language {
namespace {

using text::Token;

enum class Part : bool { Match, Replacement };

/// A RuleParser reads one rule.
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
                _rule.conditions.push_back(expressionParser().parseCondition());
            while (_lexer.accept(","));
        }
        if (!_lexer.sees("replace"))
            _lexer.failExpecting(_rule.conditions.empty() ? R"("where" or "replace")" : R"("," or "replace")");
        parseReplacement();
        _lexer.expect("}");
        return std::move(_rule);
    }

private:
    /// A Mention is a name as it stands in the text.
    struct Mention {
        Token token;
        bool isList = false;
    };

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
        if (!std::holds_alternative<Call>(_rule.root().source) || _rule.root().isForEach)
            _lexer.failAt(_tokens[_rule.root().results[0].variable],
                          "a match ends with an operator, whose results are replaced");
        const auto isRead = [&](const Declaration& result) { return _read.contains(result.variable); };
        for (const Statement& statement : std::span(_rule.match).first(_rule.match.size() - 1))
            if (std::ranges::none_of(statement.results, isRead))
                _lexer.failAt(_tokens[statement.results[0].variable],
                              "nothing in the match reads this. All of it must lead to its last line");
    }

    void parseReplacement() {
        const Token start = _lexer.take();
        for (const Declaration& result : _rule.root().results)
            _toReplace.insert(result.variable);
        parseBlock(_rule.replacement, Part::Replacement);
        if (!_toReplace.empty())
            _lexer.failAt(start, fmt::format("the replacement must define {}, which the match ends with",
                                             inQuotes(_rule.names[*_toReplace.begin()])));
    }

    Mention parseMention(std::string_view what) {
        const bool isList = _lexer.accept("...");
        const Token name = _literals.nameToken(what);
        return {name, isList};
    }

    Variable introduce(const Mention& mention) {
        _tokens.add(mention.token);
        const std::string name = _literals.nameOf(mention.token);
        const Variable variable = _scope.define(name, mention.token, _rule.names.add(printable(name)));
        if (mention.isList)
            _rule.lists.insert(variable);
        return variable;
    }

    void expectSameKind(Variable variable, const Mention& mention) const {
        if (mention.isList != _rule.lists.contains(variable))
            _lexer.failAt(mention.token, mention.isList ? "this is one tensor, so it has no dots in front"
                                                        : "this is a list, so it has three dots in front");
    }

    /// In a match, a new name stands for any tensor.
    Variable read(Part part) {
        const Mention mention = parseMention("a tensor's name");
        const std::string name = _literals.nameOf(mention.token);
        const bool isNew = part == Part::Match && !_scope.find(name);
        const Variable variable = isNew ? introduce(mention) : _scope.use(name, mention.token);
        expectSameKind(variable, mention);
        if (_toReplace.contains(variable))
            _lexer.failAt(mention.token, "this is what is being replaced, so the replacement cannot read it");
        return *_read.insert(variable).first;
    }

    /// A rule may ask about any name that it has, and leave the dots out.
    Variable readAskedAbout() {
        const Token name = parseMention("a tensor's name").token;
        return _scope.use(_literals.nameOf(name), name);
    }

    Variable bindResult(const Mention& mention, const Declaration& declaration) {
        const std::optional<Variable> known = _scope.find(_literals.nameOf(mention.token));
        if (!known || _toReplace.erase(*known) == 0)
            return introduce(mention);
        expectSameKind(*known, mention);
        if (!declaration.quantization.empty() || (declaration.like && declaration.like != *known))
            _lexer.failAt(mention.token, "this is what is being replaced, so it keeps the scale that it has");
        return *known;
    }

    Blank parseBlank(Part part) {
        _lexer.expect("$");
        // A slash that is no part of a known name divides.
        if (part == Part::Replacement && !_blanks.find(std::string(_lexer.peek().text)))
            _lexer.shortenNext(_lexer.peek().text.find('/'));
        const Token name = _lexer.expect(Token::Kind::Word, "a name for the attribute's value");
        Blank blank{std::string(name.text)};
        if (part == Part::Match && !_blanks.find(blank.name))
            _blanks.define(blank.name, name, true);
        _blanks.use(blank.name, name);
        return blank;
    }

    ExpressionParser expressionParser() {
        const ExpressionParser::Names names{[this] { return readAskedAbout(); },
                                            [this] { return parseBlank(Part::Replacement); },
                                            [this](const Blank& blank) { return membersFor(blank); }};
        return {_lexer, _literals, names};
    }

    /// Only a statement for each tensor of a list can ask about those tensors.
    void expectNoLists(const std::vector<Question>& questions, const Token& place) const {
        for (const Question& question : questions)
            if (question.property != Property::Count && _rule.lists.contains(question.of))
                _lexer.failAt(place, fmt::format("{} is a list, and this needs one tensor", _rule.names[question.of]));
    }

    Declaration parseDeclaration(Part part) {
        Declaration declaration;
        if (!_lexer.accept(":"))
            return declaration;
        if (!_lexer.sees("like") && !_lexer.sees("quant"))
            declaration.type = _literals.type();
        if (part == Part::Match && (_lexer.sees("like") || _lexer.sees("quant")))
            _lexer.failAt(_lexer.peek(), "a scale can be given only to a new result");
        if (_lexer.accept("like")) {
            _lexer.expect("(");
            declaration.like = readAskedAbout();
            _lexer.expect(")");
            return declaration;
        }
        const Token start = _lexer.peek();
        declaration.quantization = _literals.quantization();
        const Quantization& given = declaration.quantization;
        const bool isPlain = given.scale.size() == 1 && given.zeroPoint.size() == 1 && given.more.empty();
        if (!given.empty() && !(isPlain && given.scale[0] > 0 && std::isfinite(given.scale[0])))
            _lexer.failAt(start, "a result takes one scale above 0 and one zero_point");
        return declaration;
    }

    Statement parseStatement(Part part) {
        Statement statement;
        std::vector<Mention> names;
        do {
            names.push_back(parseMention("a statement, such as y = RELU(x)"));
            statement.results.push_back(parseDeclaration(part));
        } while (_lexer.accept(","));
        const Mention& first = names[0];
        if (names.size() > 1 && std::ranges::any_of(names, &Mention::isList))
            _lexer.failAt(first.token, "a list of results stands alone");
        _lexer.expect("=");
        if (names.size() == 1 && !first.isList && _lexer.accept("const"))
            parseConstant(statement, first.token, part);
        else if (names.size() == 1 && part == Part::Replacement && _lexer.peekSecond().text != "(")
            statement.source.emplace<Variable>(parseAlias(first));
        else
            parseCall(statement, names, part);
        for (std::size_t index = 0; index < names.size(); ++index) {
            Declaration& result = statement.results[index];
            if (result.like && !statement.isForEach)
                expectNoLists({{Property::Dtype, result.like}}, names[index].token);
            result.variable = bindResult(names[index], result);
        }
        return statement;
    }

    Variable parseAlias(const Mention& name) {
        const Variable other = read(Part::Replacement);
        if (name.isList != _rule.lists.contains(other))
            _lexer.failAt(name.token, "a list can only stand for a list");
        return other;
    }

    void parseConstant(Statement& statement, const Token& name, Part part) {
        const bool hasType = _lexer.sees(Token::Kind::Word) && _lexer.peekSecond().text != "(";
        if (part == Part::Replacement && !hasType) {
            Expression expression = expressionParser().parse();
            expectNoLists(expression.questions(), name);
            statement.source = std::move(expression);
            return;
        }
        Value value{.name = _literals.nameOf(name), .type = _literals.type()};
        value.quantization = _literals.quantization();
        value.data = _literals.data(&value.type);
        if (const Result<void> checked = checkValue(value); !checked)
            _lexer.failAt(name, checked.error().message);
        statement.source.emplace<Value>(std::move(value));
    }

    void parseCall(Statement& statement, const std::vector<Mention>& results, Part part) {
        const Token name = _lexer.expect(Token::Kind::Word, "an operator, such as ADD");
        const Result<Op> op = expectOperator(name.text);
        if (!op)
            _lexer.failAt(name, op.error().message);
        if (info(*op).effect != Effect::Pure)
            _lexer.failAt(name,
                          fmt::format("{} may do more than compute its results, so no rule can have it", name.text));
        Call call{*op};
        _lexer.list("(", ")", [&] { call.operands.push_back(_lexer.accept("_") ? Variable() : read(part)); });
        statement.isForEach = results[0].isList && !isVariadic(info(*op).results);
        expectFittingOperands(call, name, results.size(), statement.isForEach);
        while (_lexer.continuesLine() && _lexer.sees(Token::Kind::Word))
            parseAttribute(call, part, statement.isForEach);
        if (_lexer.continuesLine() && _lexer.accept("..."))
            call.rest = parseBlank(part);
        statement.source.emplace<Call>(std::move(call));
    }

    void expectFittingOperands(const Call& call, const Token& name, std::size_t resultCount, bool isForEach) const {
        Node sketch{.op = call.op, .results = {resultCount, ValueId(0)}};
        for (const Variable operand : call.operands)
            sketch.operands.push_back(operand ? ValueId(0) : ValueId());
        if (const Result<void> fits = capture([&] { checkArity(sketch); }); !fits)
            _lexer.failAt(name, fmt::format("{}: {}", name.text, fits.error().message));
        const bool hasList =
            std::ranges::any_of(call.operands, [&](Variable one) { return _rule.lists.contains(one); });
        if (isForEach && !hasList)
            _lexer.failAt(name, fmt::format("{} gives a list only if it reads one", name.text));
        if (!isForEach && hasList && !isVariadic(info(call.op).operands))
            _lexer.failAt(name,
                          fmt::format("{} takes no list. For one on each tensor, give its result dots too", name.text));
    }

    void parseAttribute(Call& call, Part part, bool isForEach) {
        const Token name = _lexer.take();
        const Result<const FieldSpec*> field = attributeNamed({.op = call.op}, name.text);
        if (!field)
            _lexer.failAt(name, field.error().message);
        _lexer.expect("=");
        const Token start = _lexer.peek();
        Expression given =
            part == Part::Match && _lexer.sees("$") ? Expression{parseBlank(part)} : expressionParser().parse();
        if (const auto* plain = given.as<Attribute>()) {
            Result<Attribute> value = conform(**field, *plain);
            if (!value)
                _lexer.failAt(start, value.error().message);
            given.form = std::move(*value);
        } else if (part == Part::Match && !given.as<Blank>()) {
            _lexer.failAt(start, "a match takes a value or a $name here. Arithmetic belongs in a condition");
        }
        if (!isForEach)
            expectNoLists(given.questions(), start);
        if (!call.attributes.emplace(name.text, std::move(given)).second)
            _lexer.failAt(name, fmt::format("{} is given twice", name.text));
    }

    std::vector<std::string_view> membersFor(const Blank& blank) const {
        std::vector<std::string_view> members;
        for (const Statement& statement : _rule.match)
            if (const auto* call = std::get_if<Call>(&statement.source))
                for (const auto& [name, given] : call->attributes)
                    if (const EnumSpec* choices = info(call->op).options->find(name)->enumeration;
                        choices && given.as<Blank>() && given.as<Blank>()->name == blank.name)
                        std::ranges::transform(choices->members, std::back_inserter(members), &EnumSpec::Member::name);
        return members;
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
