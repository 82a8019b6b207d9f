#include "core/formats/text/graph_parser.h"

#include "core/base/limits.h"
#include "core/ops/inference.h"
#include "core/ops/tflite/dialect.h"

namespace gs::text {
namespace {

/// These operators repeat their result's type as an option, whose default is one that no runtime takes.
void spellOutResultType(Node& node, ElementType element) {
    const std::string_view option = (node.op == Op::Shape ? attr::outType : attr::outputType).name;
    if ((node.op == Op::Shape || node.op == Op::ArgMax || node.op == Op::ArgMin) && !node.attributes.has(option) &&
        (element == ElementType::Int32 || element == ElementType::Int64))
        orFail(setAttribute(node, option, Symbol{std::string(info(element).symbol)}));
}

} // namespace

void GraphParser::parse(Graph& graph) {
    _lexer.list("(", ")", [&] {
        Declaration input = parseDeclaration();
        const auto repeated = input.hasType ? std::nullopt : _scope.find(_literals.nameOf(input.name));
        if (!input.hasType && !repeated)
            _lexer.failExpecting(R"(":" and the input's type)");
        graph.inputs.push_back(repeated ? *repeated : define(std::move(input)));
    });
    _lexer.expect("->");
    _lexer.list("(", ")", [&] { graph.outputs.push_back(mention(_literals.nameToken("an output's name"))); });
    _lexer.expect("{");
    while (!_lexer.accept("}")) {
        parseStatement();
        if (_lexer.continuesLine() && !_lexer.sees("}"))
            _lexer.failExpecting("the end of the line");
    }
    _scope.expectAllDefined();

    std::uint32_t position = 0;
    for (const auto* ids : {&_listedOrder, &_defined})
        for (const ValueId id : *ids)
            if (Order& order = _parts.values[id.index()].order; order == Order::Last)
                order = static_cast<Order>(position++);
}

ValueId GraphParser::mention(const Token& name) {
    const ValueId id = _scope.mention(_literals.nameOf(name), name, ValueId(_parts.values.size()));
    if (id.index() >= limits::tensors)
        _lexer.failAt(name, fmt::format("the limit for a model is {} tensors", limits::tensors));
    if (id.index() == _parts.values.size())
        _parts.values.emplace_back();
    return id;
}

void GraphParser::parseType(Declaration& declaration) {
    Value& value = declaration.value;
    value.isVariable = _lexer.accept("var");
    value.type = _literals.type();
    value.quantization = _literals.quantization();
    value.details = _literals.details();
    value.name = value.details.take<std::string>("name").value_or(value.name);
    declaration.hasType = true;
}

GraphParser::Declaration GraphParser::parseDeclaration() {
    Declaration declaration{_literals.nameToken("a name"), {}};
    declaration.value.graph = _id;
    declaration.value.name = _literals.nameOf(declaration.name);
    if (_lexer.accept(":"))
        parseType(declaration);
    return declaration;
}

ValueId GraphParser::define(Declaration declaration) {
    if (const auto checked = checkValue(declaration.value); !checked)
        _lexer.failAt(declaration.name, checked.error().message);
    const ValueId id = _scope.define(_literals.nameOf(declaration.name), declaration.name, mention(declaration.name));
    _parts.values[id.index()] = std::move(declaration.value);
    _defined.push_back(id);
    return id;
}

void GraphParser::parseStatement() {
    if (_lexer.sees(Token::Kind::End))
        _lexer.failExpecting(R"("}")");
    const Token second = _lexer.peekSecond();
    if (_lexer.sees("order") && second.text == "(") {
        parseOrder();
        return;
    }
    const bool hasNoResults =
        _lexer.sees(Token::Kind::Word) && !second.startsLine &&
        (second.text == "(" || second.text == "@" || second.kind == Token::Kind::String || _lexer.sees("BUILTIN")) &&
        second.text != "=" && second.text != ":" && second.text != ",";
    if (hasNoResults) {
        parseNode({});
        return;
    }

    std::vector<Declaration> results;
    do {
        if (results.size() == limits::tensors)
            _lexer.failExpecting(R"("=")");
        results.push_back(parseDeclaration());
    } while (_lexer.accept(","));
    _lexer.expect("=");
    if (!_lexer.sees("const") && !_lexer.sees("var") && !_lexer.sees("tensor")) {
        parseNode(std::move(results));
        return;
    }

    Declaration& only = results[0];
    if (results.size() > 1 || only.hasType)
        _lexer.failAt(only.name, fmt::format("this defines one name, and its type follows {}", _lexer.peek().text));
    const bool isConstant = _lexer.accept("const");
    _lexer.accept("tensor");
    parseType(only);
    if (isConstant && only.value.isVariable)
        _lexer.failAt(only.name, "a constant cannot be a variable");
    if (isConstant)
        only.value.data = _literals.data(&only.value.type);
    define(std::move(only));
}

void GraphParser::parseOrder() {
    _lexer.take();
    // A name that is gone is passed over, so that deleting a line needs no second edit here.
    _lexer.list("(", ")", [&] {
        const Token name = _literals.nameToken("a tensor's name");
        if (const auto id = _scope.find(_literals.nameOf(name)))
            _listedOrder.push_back(*id);
    });
}

Node GraphParser::parseOperator() {
    Node node;
    const Token name = _lexer.expect(Token::Kind::Word, "an operator, such as ADD");
    if (name.text == "BUILTIN") {
        const Token number = _lexer.peek();
        const std::int64_t code = _literals.integer();
        if (!std::in_range<std::int32_t>(code) || !tflite::operatorWithCode(code))
            _lexer.failAt(number, "this is no operator code");
        node.op = static_cast<Op>(code);
    } else if (const Result<Op> op = expectOperator(name.text)) {
        node.op = *op;
    } else {
        _lexer.failAt(name, op.error().message);
    }
    if (_lexer.sees(Token::Kind::String))
        node.customCode = _lexer.unquoteString(_lexer.take());
    if (_lexer.accept("@")) {
        const Token number = _lexer.peek();
        const std::int64_t given = _literals.integer();
        if (!std::in_range<std::int32_t>(given))
            _lexer.failAt(number, "this is no operator version");
        node.version = static_cast<std::int32_t>(given);
    }
    return node;
}

void GraphParser::parseNode(std::vector<Declaration> results) {
    const Token start = _lexer.peek();
    if (_parts.nodes.size() == limits::operators)
        _lexer.failAt(start, fmt::format("the limit for a model is {} operators", limits::operators));
    Node node = parseOperator();
    node.graph = _id;
    node.order = static_cast<Order>(_nodeCount++);
    _lexer.list("(", ")", [&] {
        node.operands.push_back(_lexer.accept("_") ? ValueId() : use(_literals.nameToken("an operand")));
    });

    std::set<std::string_view> given;
    while (_lexer.continuesLine() && _lexer.sees(Token::Kind::Word) && !_lexer.sees("unchecked")) {
        const Token name = _lexer.take();
        _lexer.expect("=");
        const bool isRepeated = !given.insert(name.text).second;
        if (isRepeated)
            _lexer.failAt(name, fmt::format("{} is given twice", shortenText(name.text)));
        const auto stored = setAttribute(node, name.text, _literals.attribute());
        if (!stored)
            _lexer.failAt(name, stored.error().message);
    }
    const bool isChecked = !_lexer.continuesLine() || !_lexer.accept("unchecked");
    takeNodeDetails(node, start);

    for (const Declaration& result : results)
        node.results.push_back(mention(result.name));
    typeResults(node, results, start, isChecked);
    if (!node.version && isChecked && !results.empty())
        spellOutResultType(node, results[0].value.type.element);
    for (Declaration& result : results)
        define(std::move(result));
    _parts.nodes.push_back(std::move(node));
}

void GraphParser::takeNodeDetails(Node& node, const Token& start) {
    node.details = _literals.details();
    node.origins = node.details.take<Ints>("origins").value_or(Ints{});
    for (const Attribute& item : node.details.take<List>("intermediates").value_or(List{})) {
        if (!item.as<ValueId>())
            _lexer.failAt(start, "intermediates must name tensors, as in [%gate]");
        node.intermediates.push_back(*item.as<ValueId>());
    }
    const TableSpec* options = info(node.op).options;
    const bool hasOtherOptions = node.details.has("builtin_options_type") || node.details.has("builtin_options_2_type");
    if (!options || (hasOtherOptions && node.attributes.empty()))
        return;
    for (const FieldSpec& field : options->fields)
        if (field.refers == FieldSpec::Refers::ToGraph && !field.isVector && !node.attributes.has(field.name))
            _lexer.failAt(start, fmt::format("{} needs the attribute {}=@GRAPH", operatorNameOf(node), field.name));
}

void GraphParser::typeResults(const Node& node, std::vector<Declaration>& results, const Token& start, bool isChecked) {
    std::vector<Operation::Operand> operands;
    for (const ValueId id : node.operands)
        operands.push_back(id ? Operation::Operand::of(_parts.values[id.index()]) : Operation::Operand{});
    const Result<Types> inferred = isChecked ? inferTypes(Operation(node, std::move(operands))) : Types{};
    if (!inferred)
        _lexer.failAt(start, fmt::format("{}: {}", operatorNameOf(node), inferred.error().message));
    for (std::size_t index = 0; index < results.size(); ++index) {
        Declaration& result = results[index];
        const TensorType* type = index < inferred->size() ? &(*inferred)[index] : nullptr;
        if (!result.hasType && (!type || type->element == ElementType::Unknown))
            _lexer.failAt(result.name,
                          fmt::format("the type of this result cannot be inferred. Write it, as in {}: f32[1,4]",
                                      shortenText(result.name.text)));
        if (!result.hasType)
            result.value.type = *type;
        else if (const auto conflict = type ? conflictOf(result.value, *type) : std::nullopt)
            _lexer.failAt(result.name, fmt::format("{}: {}", operatorNameOf(node), *conflict));
    }
}

} // namespace gs::text
