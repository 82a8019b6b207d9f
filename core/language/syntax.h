#pragma once

#include "core/base/indexed.h"
#include "core/ops/op.h"

/// This is the syntax tree of the rule language. docs/rules.md has its grammar.
namespace gs::language {

/// A Variable is a tensor's name in one rule.
using Variable = Id<struct RuleVariable>;

/// A Blank is written `$name`, and stands for an attribute's value.
struct Blank {
    std::string name;
};

struct Call {
    Op op{};
    /// An empty variable stands for an omitted operand.
    std::vector<Variable> operands;
    std::map<std::string, std::variant<Blank, Attribute>> attributes;
    /// The rest is written `...$name`, and stands for all attributes that are not listed.
    std::optional<Blank> rest;
};

struct Statement {
    std::vector<Variable> results;
    /// A type is empty where the rule does not write one.
    std::vector<std::optional<TensorType>> types;
    /// The source is an operator, a constant, an attribute as a constant, or another tensor.
    std::variant<Call, Value, Blank, Variable> source;
};

enum class Property : std::uint8_t { Constant, OneUse, Output, Static, Dtype, Rank, Shape, Dim, Size, Value };

struct Question {
    Property property{};
    Variable of;
    /// Only `dim` has an axis.
    std::int64_t axis = 0;
};

enum class Relation : std::uint8_t { Equal, Unequal, Less, AtMost, Greater, AtLeast };

/// A yes-or-no question is stored as a comparison with true or false.
struct Condition {
    using Term = std::variant<Question, Blank, Attribute>;

    Term left;
    Relation relation = Relation::Equal;
    Term right;
    /// This is the condition as it is written.
    std::string text;
};

struct WrittenRule {
    std::string name;
    std::string law;
    Indexed<Variable, std::string> names;
    /// The last statement is the root, and leads to all others.
    std::vector<Statement> match;
    std::vector<Condition> conditions;
    std::vector<Statement> replacement;

    const Statement& root() const { return match.back(); }
};

/// This throws a Failure whose message starts with the line and the column.
std::vector<WrittenRule> parseRules(std::string_view source);

/// A condition may use these functions. They are in the order of `Property`.
constexpr auto propertyNames = std::to_array<std::string_view>(
    {"constant", "one_use", "output", "static", "dtype", "rank", "shape", "dim", "size", "value"});

} // namespace gs::language
