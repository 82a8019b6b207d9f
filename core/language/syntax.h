#pragma once

#include "core/base/indexed.h"
#include "core/ops/op.h"

#include <set>

/// This is the syntax tree of the rule language. docs/rules.md has its grammar.
namespace gs::language {

/// A Variable is the name of a tensor, or of a list of them, in one rule.
using Variable = Id<struct RuleVariable>;

/// A Blank is written `$name`, and stands for an attribute's value.
struct Blank {
    std::string name;
};

enum class Property : std::uint8_t { Constant, OneUse, Output, Static, Dtype, Rank, Shape, Dim, Size, Value, Count };

/// An expression may use these functions. They are in the order of `Property`.
constexpr auto propertyNames = std::to_array<std::string_view>(
    {"constant", "one_use", "output", "static", "dtype", "rank", "shape", "dim", "size", "value", "count"});

struct Question {
    Property property{};
    Variable of;
    /// Only `dim` has an axis.
    std::int64_t axis = 0;
};

struct Expression;

struct Calculation {
    /// `List` joins any number of operands, and the others take two.
    enum class Kind : std::uint8_t { Sum, Difference, Product, Quotient, Remainder, List };

    Kind kind{};
    std::vector<Expression> operands;
};

struct Expression {
    std::variant<Attribute, Blank, Question, Calculation> form;

    template <class Form>
    const Form* as() const {
        return std::get_if<Form>(&form);
    }
    /// The questions come in the order in which they are written.
    std::vector<Question> questions() const;
};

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

enum class Relation : std::uint8_t { Equal, Unequal, Less, AtMost, Greater, AtLeast };

/// A yes-or-no question is stored as a comparison with true or false.
struct Condition {
    Expression left;
    Relation relation = Relation::Equal;
    Expression right;
    /// This is the condition as it is written.
    std::string text;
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
