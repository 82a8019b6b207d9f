#include "core/target/target_parser.h"

#include "core/base/words.h"
#include "core/expressions/parser.h"
#include "core/ops/tflite/dialect.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs {
namespace {

using text::Token;

bool isBuiltInOfTfLite(Op op) {
    return tflite::codeOf(op).value_or(-1) >= 0 && op != Op::Custom;
}

class TargetParser {
public:
    TargetParser(std::string_view source, const std::function<Target(const std::string&)>& readBase)
        : _lexer(source), _literals(_lexer, std::bind_front(&TargetParser::refuseReference, this)),
          _readBase(readBase) {}

    Target run() {
        _lexer.expect("target");
        const std::string name = readText("the target's name");
        if (_lexer.accept("extends"))
            readBase();
        _target.name = name;
        while (!_lexer.sees(Token::Kind::End)) {
            if (_lexer.continuesLine())
                _lexer.failExpecting("the end of the line");
            readStatement();
        }
        return std::move(_target);
    }

private:
    struct Statement {
        std::string_view keyword;
        void (TargetParser::*read)();
    };

    void readStatement() {
        static constexpr auto statements = std::to_array<Statement>({{"describes", &TargetParser::readDescription},
                                                                     {"release", &TargetParser::readRelease},
                                                                     {"shapes", &TargetParser::readShapes},
                                                                     {"weights", &TargetParser::readWeights},
                                                                     {"memory", &TargetParser::readMemory},
                                                                     {"accept", &TargetParser::readAccepted},
                                                                     {"refuse", &TargetParser::readRefused},
                                                                     {"limit", &TargetParser::readLimit},
                                                                     {"overhead", &TargetParser::readOverhead},
                                                                     {"record", &TargetParser::readRecord},
                                                                     {"scratch", &TargetParser::readScratch},
                                                                     {"register", &TargetParser::readRegistration}});
        std::vector<std::string_view> keywords;
        for (const Statement& statement : statements) {
            if (_lexer.accept(statement.keyword))
                return (this->*statement.read)();
            keywords.push_back(statement.keyword);
        }
        _lexer.failAt(_lexer.peek(), fmt::format("a line starts with one of {}.{}", fmt::join(keywords, ", "),
                                                 suggestion(_lexer.peek().text, keywords)));
    }

    Attribute refuseReference(const Token& sigil, const Token& /*name*/) const {
        _lexer.failAt(sigil, "a target cannot refer to a graph or a tensor");
    }

    std::string readString(std::string_view what) {
        return _lexer.unquoteString(_lexer.expect(Token::Kind::String, fmt::format("{}, in double quotes", what)));
    }

    std::string readText(std::string_view what) { return printable(readString(what)); }

    void readBase() {
        const std::string name = readString("the name or the file of another target");
        Result<Target> base = capture([&] { return _readBase(name); });
        if (!base)
            _lexer.failAt(_lexer.last(), base.error().message);
        _target = std::move(*base);
    }

    void readDescription() { _target.description = readText("the runtime and its version"); }

    void readRelease() {
        _target.release = tflite::parseRelease(_lexer.expect(Token::Kind::Number, "a release, such as 2.13").text);
    }

    void readShapes() {
        _target.hasFixedShapes = _lexer.accept("fixed");
        if (!_target.hasFixedShapes && !_lexer.accept("dynamic"))
            _lexer.failExpecting("fixed or dynamic");
    }

    void readWeights() {
        _target.needsWeightsInside = _lexer.accept("inside");
        if (!_target.needsWeightsInside && !_lexer.accept("anywhere"))
            _lexer.failExpecting("inside or anywhere");
    }

    double readAmount() {
        const Token first = _lexer.peek();
        const Attribute written = _literals.attribute();
        const auto* whole = written.as<std::int64_t>();
        const double amount = whole ? static_cast<double>(*whole) : written.as<float>() ? *written.as<float>() : -1;
        if (!(amount >= 0) || std::isinf(amount))
            _lexer.failAt(first, "expected an amount, such as 256 KiB");
        if (!_lexer.continuesLine())
            return amount;
        double unit = 1;
        for (const std::string_view name : {"B", "KiB", "MiB", "GiB"}) {
            if (equalIgnoringCase(_lexer.peek().text, name)) {
                _lexer.take();
                return amount * unit;
            }
            unit *= 1024;
        }
        _lexer.failExpecting("B, KiB, MiB or GiB");
    }

    void readMemory() { _target.memory = readAmount(); }

    void readOverhead() {
        using Overheads = Target::Overheads;
        for (const auto& [word, member] : {std::pair("model", &Overheads::model),
                                           {"tensor", &Overheads::tensor},
                                           {"operator", &Overheads::operation},
                                           {"port", &Overheads::port},
                                           {"planning", &Overheads::planning}}) {
            if (_lexer.accept(word)) {
                _target.overheads.*member = readAmount();
                return;
            }
        }
        _lexer.failExpecting("model, tensor, operator, port or planning");
    }

    OperatorKey readOperator() {
        const Token word = _lexer.expect(Token::Kind::Word, "an operator, such as CONV_2D");
        const auto isMeant = [&](const OpInfo& row) { return equalIgnoringCase(row.name, word.text); };
        const auto row = std::ranges::find_if(operatorTable(), isMeant);
        if (row == operatorTable().end())
            _lexer.failAt(word, expectOperator(word.text).error().message);
        return {row->op, row->op == Op::Custom ? readString("the custom operator's name") : ""};
    }

    std::set<OperatorKey> readList() {
        std::set<OperatorKey> keys{readOperator()};
        while (_lexer.accept(","))
            keys.insert(readOperator());
        return keys;
    }

    /// The star stands for all of `all`.
    void readOperators(std::set<OperatorKey> all) {
        if (!_lexer.accept("*")) {
            _operators = readList();
            return;
        }
        _operators = std::move(all);
        for (const OperatorKey& key : _lexer.accept("except") ? readList() : std::set<OperatorKey>())
            _operators.erase(key);
    }

    std::set<OperatorKey> acceptedSoFar() const {
        std::set<OperatorKey> keys;
        for (const auto& [key, kernel] : _target.kernels)
            keys.insert(key);
        return keys;
    }

    /// These are the kernels that the rest of the line, behind its colon, is about.
    std::vector<Target::Kernel*> readKernels() {
        const Token first = _lexer.peek();
        readOperators(acceptedSoFar());
        _lexer.expect(":");
        std::vector<Target::Kernel*> kernels;
        for (const OperatorKey& key : _operators) {
            if (!_target.kernels.contains(key))
                _lexer.failAt(first, fmt::format("no line before this one accepts {}", info(key.op).name));
            kernels.push_back(&_target.kernels[key]);
        }
        return kernels;
    }

    ElementType readElement() {
        const Token word = _lexer.expect(Token::Kind::Word, "an element type, such as i8");
        std::vector<std::string_view> names;
        for (const ElementInfo& element : elementTypes()) {
            if (equalIgnoringCase(element.name, word.text) || equalIgnoringCase(element.symbol, word.text))
                return element.type;
            names.push_back(element.name);
        }
        _lexer.failAt(word, fmt::format("there is no type {}.{}", inQuotes(word.text), suggestion(word.text, names)));
    }

    void readAccepted() {
        std::set<OperatorKey> builtIns;
        for (const OpInfo& row : operatorTable())
            if (isBuiltInOfTfLite(row.op))
                builtIns.insert({row.op});
        readOperators(std::move(builtIns));
        std::set<ElementType> elements;
        for (bool goesOn = _lexer.accept(":"); goesOn; goesOn = _lexer.accept(","))
            elements.insert(readElement());
        for (const OperatorKey& key : _operators)
            _target.kernels[key].elements = elements;
    }

    void readRefused() {
        readOperators(acceptedSoFar());
        const bool hasReason = _lexer.accept("because");
        const std::string reason = hasReason ? readText("the reason") : "";
        for (const OperatorKey& key : _operators) {
            _target.kernels.erase(key);
            if (hasReason)
                _target.excuses[key] = reason;
        }
    }

    expressions::Variable readTensorName() {
        const Token word = _lexer.expect(Token::Kind::Word, "the name of an operand");
        std::vector<std::string_view> known{"input", "result", "operands", "data"};
        for (const OperatorKey& key : _operators)
            std::ranges::transform(info(key.op).operands, std::back_inserter(known), &Parameter::name);
        if (std::ranges::count(known, word.text) == 0)
            _lexer.failAt(word, fmt::format("none of these operators has an operand {}.{}", inQuotes(word.text),
                                            suggestion(word.text, known)));
        std::vector<std::string>& names = _target.tensorNames;
        if (std::ranges::count(names, word.text) == 0)
            names.emplace_back(word.text);
        return expressions::Variable(std::ranges::find(names, word.text) - names.begin());
    }

    std::vector<const FieldSpec*> attributesOfOperators() const {
        std::vector<const FieldSpec*> fields;
        for (const OperatorKey& key : _operators)
            if (const TableSpec* options = info(key.op).options)
                for (const FieldSpec& field : options->fields)
                    fields.push_back(&field);
        return fields;
    }

    expressions::Blank readAttributeName() {
        _lexer.expect("$");
        const Token word = _lexer.expect(Token::Kind::Word, "the name of an attribute");
        std::vector<std::string_view> known{"version"};
        std::ranges::transform(attributesOfOperators(), std::back_inserter(known), &FieldSpec::name);
        if (std::ranges::count(known, word.text) == 0)
            _lexer.failAt(word, fmt::format("none of these operators has an attribute {}.{}", inQuotes(word.text),
                                            suggestion(word.text, known)));
        return {std::string(word.text)};
    }

    std::vector<std::string_view> membersOf(const expressions::Blank& blank) const {
        std::vector<std::string_view> members;
        for (const FieldSpec* field : attributesOfOperators())
            if (field->name == blank.name && field->enumeration)
                std::ranges::transform(field->enumeration->members, std::back_inserter(members),
                                       &EnumSpec::Member::name);
        return members;
    }

    expressions::ExpressionParser expressionParser() {
        return {_lexer,
                _literals,
                {std::bind_front(&TargetParser::readTensorName, this),
                 std::bind_front(&TargetParser::readAttributeName, this),
                 std::bind_front(&TargetParser::membersOf, this)}};
    }

    void expectOnlyOwnFacts(const expressions::Expression& expression, const Token& place) const {
        using enum expressions::Property;
        for (const expressions::Question& question : expression.questions())
            if (question.property == OneUse || question.property == Output)
                _lexer.failAt(place, "a target judges each operator alone, and cannot ask who reads a tensor");
    }

    Target::Test readTest() {
        Target::Test test;
        do {
            std::vector<expressions::Condition>& conditions = test.emplace_back();
            do {
                const Token first = _lexer.peek();
                conditions.push_back(expressionParser().parseCondition());
                expectOnlyOwnFacts(conditions.back().left, first);
                expectOnlyOwnFacts(conditions.back().right, first);
            } while (_lexer.accept("and"));
        } while (_lexer.accept("or"));
        return test;
    }

    void readLimit() {
        const std::vector<Target::Kernel*> kernels = readKernels();
        Target::Test test = readTest();
        if (!_lexer.accept("because"))
            _lexer.failExpecting("\"because\", and the reason for the limit");
        const Shared<Target::Limit> limit = share(Target::Limit{std::move(test), readText("the reason")});
        for (Target::Kernel* kernel : kernels)
            kernel->limits.push_back(limit);
    }

    void readCharge(Target::Charge::Span span) {
        const std::vector<Target::Kernel*> kernels = readKernels();
        const Token first = _lexer.peek();
        Target::Charge charge{span, expressionParser().parse()};
        expectOnlyOwnFacts(charge.bytes, first);
        if (_lexer.accept("if"))
            charge.test = readTest();
        const Shared<Target::Charge> shared = share(std::move(charge));
        for (Target::Kernel* kernel : kernels)
            kernel->charges.push_back(shared);
    }

    void readRecord() { readCharge(Target::Charge::Span::ForGood); }
    void readScratch() { readCharge(Target::Charge::Span::WhileItRuns); }

    void readRegistration() {
        const std::vector<Target::Kernel*> kernels = readKernels();
        const Token function = _lexer.expect(Token::Kind::Word, "the name of a function");
        if (function.text.find_first_of("./") != std::string_view::npos)
            _lexer.failAt(function, "this is no name of a function");
        for (Target::Kernel* kernel : kernels)
            kernel->registration = function.text;
    }

    text::Lexer _lexer;
    text::LiteralParser _literals;
    const std::function<Target(const std::string&)>& _readBase;
    Target _target;
    /// The line that is being read is about these.
    std::set<OperatorKey> _operators;
};

} // namespace

Target parseTarget(std::string_view source, const std::function<Target(const std::string&)>& readBase) {
    return TargetParser(source, readBase).run();
}

} // namespace gs
