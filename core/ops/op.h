#pragma once

#include "core/ir/overlay.h"
#include "core/ops/schema.h"

namespace gs {

/// An operator, by its code. TFLite and Circle share the codes from 0, and the negative ones are Circle's alone. No
/// binary format has those from `firstOwnCode`. A code from a newer schema is a valid Op without a name here.
enum class Op : std::int32_t {
#define GS_OP(identifier, code, ...) identifier = (code),
#include "core/ops/operators.def"
#undef GS_OP
    FirstOfTensorFlow = 131072,
#define GS_TF_OP(name, number, ...) Tf##name = FirstOfTensorFlow + (number),
#include "core/ops/tensorflow.def"
#undef GS_TF_OP
};

constexpr std::int32_t firstOwnCode = 65536;

constexpr std::int32_t codeOf(Op op) {
    return static_cast<std::int32_t>(op);
}

constexpr bool isTensorFlows(Op op) {
    return op >= Op::FirstOfTensorFlow;
}

/// One of Graphstep's own, such as a cell.
constexpr bool isOwn(Op op) {
    return codeOf(op) >= firstOwnCode && !isTensorFlows(op);
}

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
    /// Whatever the graphs that it runs have.
    OfBodies,
};

/// One operand or result of an operator.
struct Parameter {
    enum class Arity : std::uint8_t { One, Optional, Variadic };
    std::string_view name;
    Arity arity = Arity::One;
};

class Operation;

/// A row of the operator table.
struct OpInfo {
    Op op{};
    /// For people: "Conv2D".
    std::string_view title;
    /// In files and the text form: "CONV_2D".
    std::string_view name;
    Family family = Family::Opaque;
    Effect effect = Effect::Effectful;
    const TableSpec* options = nullptr;
    /// The types of the results, or none if they are unknown. Fails on a conflict.
    std::vector<TensorType> (*infer)(const Operation&) = nullptr;
    std::vector<Parameter> operands;
    std::vector<Parameter> results;
    /// Whose kernel it runs on. Only TensorFlow's operators borrow one.
    Op twin{};
};

std::span<const OpInfo> operatorTable();
/// An operator that the table lacks gets an opaque row.
const OpInfo& info(Op op);
bool isKnown(Op op);
std::optional<Op> operatorNamed(std::string_view name);
/// The error suggests the nearest name.
Result<Op> expectOperator(std::string_view name);

/// "Conv2D", a custom operator's own name, or "Operator 250". Safe to print.
std::string titleOf(const Node& node);
/// The same with "CONV_2D".
std::string operatorNameOf(const Node& node);
/// Nodes have no names in a file, so one goes by the name of its first result. Not safe to print as it is.
std::string nameOf(const Overlay& model, const Node& node);
/// "filter", or "values 2" for the third of many.
std::string parameterName(std::span<const Parameter> parameters, std::size_t position);

} // namespace gs
