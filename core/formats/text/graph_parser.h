#pragma once

#include "core/formats/text/literals.h"
#include "core/formats/text/scope.h"
#include "core/ir/assembly.h"

namespace gs::text {

/// A GraphParser reads one graph, from its inputs to its closing brace.
class GraphParser {
public:
    GraphParser(Lexer& lexer, LiteralParser& literals, Assembly& parts, GraphId id)
        : _lexer(lexer), _literals(literals), _parts(parts), _id(id), _scope(lexer, "tensor") {}

    void parse(Graph& graph);

    ValueId mention(const Token& name);
    ValueId use(const Token& name) const { return _scope.use(_literals.nameOf(name), name); }

private:
    /// A Declaration is a value whose name has been read, but is not yet in scope.
    struct Declaration {
        Token name;
        Value value;
        bool hasType = false;
    };

    void parseType(Declaration& declaration);
    Declaration parseDeclaration();
    ValueId define(Declaration declaration);
    void parseStatement();
    void parseOrder();
    Node parseOperator();
    void parseNode(std::vector<Declaration> results);
    void takeNodeDetails(Node& node, const Token& start);
    void typeResults(const Node& node, std::vector<Declaration>& results, const Token& start, bool isChecked);

    Lexer& _lexer;
    LiteralParser& _literals;
    Assembly& _parts;
    GraphId _id;
    Scope<ValueId> _scope;
    std::vector<ValueId> _defined;
    std::vector<ValueId> _listedOrder;
    std::uint32_t _nodeCount = 0;
};

} // namespace gs::text
