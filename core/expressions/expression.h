#pragma once

#include "core/ir/attribute.h"

#include <array>

/// Rules and targets ask about tensors and attributes in the same words. docs/rules.md describes them.
namespace gs::expressions {

/// A Variable is the name of a tensor, or of a list of them, in one rule or target.
using Variable = Id<struct NamedTensor>;

/// A Blank is written `$name`, and stands for an attribute's value.
struct Blank {
    std::string name;
};

/// Those up to `Sparse` are true or false.
enum class Property : std::uint8_t {
    Constant,
    OneUse,
    Output,
    Static,
    Given,
    Sparse,
    Dtype,
    Rank,
    Shape,
    Dim,
    Size,
    Bytes,
    Value,
    Count,
    Scale,
    ZeroPoint,
    Scales,
};

/// An expression may use these functions. They are in the order of `Property`.
constexpr auto propertyNames = std::to_array<std::string_view>(
    {"constant", "one_use", "output", "static", "given", "sparse", "dtype", "rank", "shape", "dim", "size", "bytes",
     "value", "count", "scale", "zero_point", "scales"});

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

enum class Relation : std::uint8_t { Equal, Unequal, Less, AtMost, Greater, AtLeast };

/// A yes-or-no question is stored as a comparison with true or false.
struct Condition {
    Expression left;
    Relation relation = Relation::Equal;
    Expression right;
    /// This is the condition as it is written.
    std::string text;
};

} // namespace gs::expressions
