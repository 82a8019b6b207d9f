#pragma once

#include "core/base/indexed.h"
#include "core/expressions/expression.h"
#include "core/ops/op.h"

#include <set>

/// This is the syntax tree of the rule language. docs/rules.md has its grammar.
namespace gs::language {

using namespace expressions;

struct Call {
    Op op{};
    /// An empty variable stands for an omitted operand.
    std::vector<Variable> operands;
    /// In a match, each of these is a plain value or a blank.
    std::map<std::string, Expression> attributes;
    /// The rest is written `...$name`, and stands for all attributes that are not listed.
    std::optional<Blank> rest;
};

/// A Declaration is a result's name, with what the rule writes behind its colon.
struct Declaration {
    Variable variable;
    std::optional<TensorType> type;
    Quantization quantization;
    /// The result has the element type and the scale of this tensor.
    Variable like;
};

struct Statement {
    std::vector<Declaration> results;
    /// The source is an operator, a constant, an expression as a constant, or another tensor.
    std::variant<Call, Value, Expression, Variable> source;
    /// The statement stands for one operator for each tensor of its lists.
    bool isForEach = false;
};

struct WrittenRule {
    std::string name;
    std::string law;
    Indexed<Variable, std::string> names;
    /// These names are written with three dots in front.
    std::set<Variable> lists;
    /// The last statement is the root, and leads to all others.
    std::vector<Statement> match;
    std::vector<Condition> conditions;
    std::vector<Statement> replacement;

    const Statement& root() const { return match.back(); }
    /// The result is null for a name that the match leaves open.
    const Statement* definitionOf(Variable variable) const;
};

/// This throws a Failure whose message starts with the line and the column.
std::vector<WrittenRule> parseRules(std::string_view source);

} // namespace gs::language
