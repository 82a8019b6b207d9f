#pragma once

#include "core/ops/attributes.h"

namespace gs {

/// Ends an inference that lacks a rank or a constant. The types are then unknown, which is no conflict.
struct Undecided {};

/// A node with what is known of its operands: little in a graph, everything while a model runs.
class Operation {
public:
    struct Operand {
        /// Null for an omitted operand.
        const TensorType* type = nullptr;
        /// The elements in a row, if they are known.
        const Bytes* data = nullptr;

        static Operand of(const Value& value) {
            return {&value.type, value.isPlainConstant() ? &*value.data : nullptr};
        }
    };

    Operation(const Node& node, std::vector<Operand> operands) : _node(&node), _operands(std::move(operands)) {}
    Operation(const Overlay& model, const Node& node);

    const Node& node() const { return *_node; }
    /// Whether it is that operator, or borrows its kernel.
    bool actsAs(Op op) const { return info(_node->op).twin == op; }
    std::size_t operandCount() const { return _operands.size(); }
    bool has(std::size_t operand) const { return operand < _operands.size() && _operands[operand].type; }
    std::string name(std::size_t operand) const { return parameterName(info(_node->op).operands, operand); }

    template <class T>
    T operator[](Key<T> key) const {
        return get(*_node, key);
    }

    // These fail on an operand that is not as asked, and throw Undecided for one of which too little is known.
    const TensorType& type(std::size_t operand) const;
    ElementType element(std::size_t operand) const { return type(operand).element; }
    const Shape& shape(std::size_t operand) const;
    const Shape& shape(std::size_t operand, std::size_t rank) const;
    const Bytes& data(std::size_t operand) const;
    /// Of an int32 or int64 operand whose values fit int32, as sizes and axes do.
    Ints integers(std::size_t operand) const;
    Ints integers(std::size_t operand, std::size_t count) const;
    std::int64_t integer(std::size_t operand) const { return integers(operand, 1)[0]; }

    /// Fails unless the operand, if it is given, can have this shape.
    void expectShape(std::size_t operand, const Shape& expected) const;

private:
    const Node* _node;
    std::vector<Operand> _operands;
};

using Types = std::vector<TensorType>;

// Arithmetic on dimensions that may be dynamic.
Dim sumOf(Dim a, Dim b);
Dim productOf(Dim a, Dim b);
/// Fails on a remainder.
Dim quotientOf(Dim whole, Dim parts);
/// Two dimensions that must be equal, as one.
Dim unifyDims(Dim a, Dim b, std::string_view what);
Dim sizeOf(std::span<const Dim> shape);
Shape broadcastShape(const Shape& a, const Shape& b);

/// An axis that may count from the end.
std::size_t axisIn(std::int64_t axis, std::size_t rank);
Dim atLeast(Dim least, Dim value, std::string_view what);

} // namespace gs
