#pragma once

#include "core/base/result.h"
#include "core/ir/overlay.h"
#include "core/ops/operands.h"
#include "core/ops/schema.h"

namespace gs {

/// An Op names an operator. Workspaces store these numbers, so they never change. An operator from a newer TFLite
/// schema is a valid Op that has no name here.
enum class Op : std::int32_t {
// Qt's meta-object compiler reads this file for the views, and cannot follow these includes.
#ifndef Q_MOC_RUN
#define GS_OP(identifier, number, ...) identifier = (number),
#include "core/ops/graphstep/operators.def"
#include "core/ops/onnx/operators.def"
#include "core/ops/tensorflow/operators.def"
#include "core/ops/tflite/operators.def"
#undef GS_OP
#endif

};

constexpr std::int32_t numberOf(Op op) {
    return static_cast<std::int32_t>(op);
}

/// A family groups operators for people, and gives them their colour.
enum class Family : std::uint8_t {
    Layer,
    Recurrent,
    Arithmetic,
    Activation,
    Reduction,
    Normalization,
    Movement,
    Tensor,
    Conversion,
    Control,
    Opaque,
};

enum class Effect : std::uint8_t {
    Pure,
    Effectful,
    /// The operator has whatever effects the graphs that it runs have.
    OfBodies,
};

// In a namespace of its own, this `|` does not hide the global ones with which Qt combines keys.
namespace traits {

/// A trait is a fact about an operator that rules and checks go by, in place of a list of operators.
enum class Trait : std::uint16_t {
    None = 0,
    /// Each element of the result follows from the operands' elements at the same place, after broadcasting.
    Elementwise = 1 << 0,
    /// The two operands may change places.
    Commutative = 1 << 1,
    /// Each element of the result is a copy of one from an operand, or padding. The scale stays the same.
    MovesData = 1 << 2,
    /// The operator computes, but its result must have the scale and the zero point of its data.
    KeepsScale = 1 << 3,
    /// Every runtime applies the operator's fused activation.
    FusesActivation = 1 << 4,
    /// The operator is one timestep of a layer or one trip of a loop, as an unrolling leaves it halfway.
    UnrolledPart = 1 << 5,
    /// The axis is the last operand, behind any number of others.
    AxisIsLastOperand = 1 << 6,
    /// The operator only compares, picks or flips numbers, so its result is exact.
    NeverRounds = 1 << 7,
    /// The result jumps where an operand crosses some number, so that rounding before it can change everything.
    Jumps = 1 << 8,
    /// Each element of the result follows from that of the data, and from numbers that its channel has.
    PerChannel = 1 << 9,
    /// On a constant, the operator makes weights of what is smaller in the file.
    ExpandsWeights = 1 << 10,
};

constexpr Trait operator|(Trait a, Trait b) {
    return static_cast<Trait>(static_cast<unsigned>(a) | static_cast<unsigned>(b));
}

} // namespace traits

using traits::Trait;

/// A Parameter describes one operand or result of an operator.
struct Parameter {
    enum class Arity : std::uint8_t { One, Optional, Variadic };
    enum class Role : std::uint8_t {
        Other,
        /// The operator works on this operand.
        Data,
        /// The operand holds sizes or positions, such as a shape or the bounds of a slice.
        Geometry,
        /// The operand holds the axes that the operator works along.
        Axes,
        /// The operand is what a recurrent layer remembers.
        State,
    };

    std::string_view name;
    Arity arity = Arity::One;
    Role role = Role::Other;
};

/// The last parameter stands for any number of tensors.
bool isVariadic(std::span<const Parameter> parameters);

class Dialect;
class Operation;

/// An OpInfo is a row of the operator table.
struct OpInfo {
    Op op{};
    const Dialect* dialect = nullptr;
    /// People read this title, such as "Conv2D".
    std::string_view title;
    /// Files and the text form use this name, such as "CONV_2D".
    std::string_view name;
    Family family = Family::Opaque;
    Effect effect = Effect::Effectful;
    Trait traits = Trait::None;
    const TableSpec* options = nullptr;
    /// Inference gives the types of the results, or none if they are unknown. It fails on a conflict.
    std::vector<TensorType> (*infer)(const Operation&) = nullptr;
    std::vector<Parameter> operands;
    std::vector<Parameter> results;
    /// The twin has the same mathematics, and lends its kernel. Most operators are their own twin.
    Op twin{};

    bool has(Trait trait) const { return (static_cast<unsigned>(traits) & static_cast<unsigned>(trait)) != 0; }
    bool keepsScale() const { return has(Trait::MovesData | Trait::KeepsScale); }
    /// The data is the first operand, unless the table marks another.
    Slot dataSlot() const { return slotWith(Parameter::Role::Data).value_or(unary::input); }
    std::optional<Slot> slotWith(Parameter::Role role) const;
    /// This tells whether the operand holds sizes, positions or axes.
    bool holdsGeometry(Slot slot) const;
    bool holdsState(Slot slot) const { return slot < operands.size() && operands[slot].role == Parameter::Role::State; }
};

/// The table is sorted by the operators' numbers.
std::span<const OpInfo> operatorTable();
/// An operator that the table lacks gets an opaque row.
const OpInfo& info(Op op);
bool isKnown(Op op);
/// The result has the operators, and their twins in the dialects that can only be lowered, and never be saved.
std::vector<Op> withUnsavedTwins(std::vector<Op> ops);
std::optional<Op> operatorNamed(std::string_view name);
/// The error suggests the nearest name.
Result<Op> expectOperator(std::string_view name);

/// The title is "Conv2D", a custom operator's own name, or "Operator 250". It is safe to print.
std::string titleOf(const Node& node);
/// This is like the title, but spelled as in files: "CONV_2D".
std::string operatorNameOf(const Node& node);
/// Nodes have no names in a file, so a node goes by the name of its first result. That is not safe to print as it is.
std::string nameOf(const Overlay& model, const Node& node);
/// The name is "filter", for example, or "values 2" for the third of many.
std::string parameterName(std::span<const Parameter> parameters, std::size_t position);

} // namespace gs
