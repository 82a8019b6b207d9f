#pragma once

#include "core/base/indexed.h"
#include "core/ops/op.h"

/// The rule language. docs/rules.md has its grammar.
namespace gs::language {

/// A tensor's name in one rule.
using Variable = Id<struct RuleVariable>;

/// `$name`, which stands for an attribute's value.
struct Blank {
    std::string name;
};

struct Call {
    Op op{};
    /// An empty one is omitted.
    std::vector<Variable> operands;
    std::map<std::string, std::variant<Blank, Attribute>> attributes;
    /// `...$name`, for all attributes that are not listed.
    std::optional<Blank> rest;
};

struct Statement {
    std::vector<Variable> results;
    /// Where they are written.
    std::vector<std::optional<TensorType>> types;
    /// An operator, a constant, an attribute as a constant, or another tensor.
    std::variant<Call, Value, Blank, Variable> source;
};

enum class Property : std::uint8_t { Constant, OneUse, Output, Static, Dtype, Rank, Shape, Dim, Size, Value };

struct Question {
    Property property{};
    Variable of;
    /// For `dim`.
    std::int64_t axis = 0;
};

enum class Relation : std::uint8_t { Equal, Unequal, Less, AtMost, Greater, AtLeast };

/// A question of yes or no stands as a comparison with true or false.
struct Condition {
    using Term = std::variant<Question, Blank, Attribute>;

    Term left;
    Relation relation = Relation::Equal;
    Term right;
    /// As it is written.
    std::string text;
};

struct WrittenRule {
    std::string name;
    std::string law;
    Indexed<Variable, std::string> names;
    /// The last is the root, and leads to all others.
    std::vector<Statement> match;
    std::vector<Condition> conditions;
    std::vector<Statement> replacement;

    const Statement& root() const { return match.back(); }
};

/// Throws Failure, which starts with the line and the column.
std::vector<WrittenRule> parseRules(std::string_view source);

/// The functions that a condition may use, in the order of `Property`.
constexpr auto propertyNames = std::to_array<std::string_view>(
    {"constant", "one_use", "output", "static", "dtype", "rank", "shape", "dim", "size", "value"});

} // namespace gs::language
