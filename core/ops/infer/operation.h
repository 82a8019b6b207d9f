#pragma once

#include "core/base/indexed.h"
#include "core/ops/attributes.h"

namespace gs {

/// This ends an inference that lacks a rank or a constant. The types are then unknown, which is no conflict.
[[noreturn]] void failNotKnownYet();

/// The result is empty if the work needs something that is known only when the model runs.
template <class Work>
auto ifKnown(Work&& work) -> std::optional<decltype(work())> {
    try {
        return work();
    } catch (const Failure& failure) {
        if (failure.cause().kind != ErrorKind::NotKnownYet)
            throw;
        return std::nullopt;
    }
}

/// An Operation is a node with what is known of its operands: little in a graph, everything while a model runs.
class Operation {
public:
    struct Operand {
        /// The type is null for an omitted operand.
        const TensorType* type = nullptr;
        /// These are the elements in a row, if they are known.
        const Bytes* data = nullptr;

        static Operand of(const Value& value) {
            return {&value.type, value.isPlainConstant() ? &*value.data : nullptr};
        }
    };

    Operation(const Node& node, std::vector<Operand> operands) : _node(&node), _operands(std::move(operands)) {}
    Operation(const Overlay& model, const Node& node);

    const Node& node() const { return *_node; }
    /// This tells whether the node has that operator, or a twin of it.
    bool actsAs(Op op) const { return info(_node->op).twin == op; }
    const Dialect& dialect() const { return *info(_node->op).dialect; }
    std::size_t operandCount() const { return _operands.size(); }
    IdRange<Slot> slots() const { return {_operands.size()}; }
    Slot dataSlot() const { return info(_node->op).dataSlot(); }
    bool has(Slot operand) const { return operand < _operands.size() && _operands[operand].type; }
    std::string name(Slot operand) const { return parameterName(info(_node->op).operands, operand); }

    template <class T>
    T operator[](Key<T> key) const {
        return get(*_node, key);
    }

    // These fail on an operand that is not as asked, or of which too little is known yet.
    const TensorType& type(Slot operand) const;
    ElementType element(Slot operand) const { return type(operand).element; }
    const Shape& shape(Slot operand) const;
    const Shape& shape(Slot operand, std::size_t rank) const;
    const Bytes& data(Slot operand) const;
    /// The operand must be int32 or int64, and its values must fit int32, as sizes and axes do.
    Ints integers(Slot operand) const;
    Ints integers(Slot operand, std::size_t count) const;
    /// These are the bounds of a slice, which may be far beyond int32 to mean "to the end".
    Ints bounds(Slot operand) const;
    std::int64_t integer(Slot operand) const { return integers(operand, 1)[0]; }

    /// This fails unless the operand, if it is given, can have this shape.
    void expectShape(Slot operand, const Shape& expected) const;

private:
    Ints storedIntegers(Slot operand) const;

    const Node* _node;
    std::vector<Operand> _operands;
};

using Types = std::vector<TensorType>;

// These do arithmetic on dimensions that may be dynamic.
Dim sumOf(Dim a, Dim b);
Dim productOf(Dim a, Dim b);
/// A remainder is a failure.
Dim quotientOf(Dim whole, Dim parts);
/// The two dimensions must be equal. The result is the one that is known.
Dim unifyDims(Dim a, Dim b, std::string_view what);
Dim sizeOf(std::span<const Dim> shape);
Shape broadcastShape(const Shape& a, const Shape& b);

/// No dimension is beyond int32, so a bound that is means "to the end", and must go on meaning that.
std::int32_t saturateIndex(std::int64_t index);

/// The given axis may count from the end.
std::size_t axisIn(std::int64_t axis, std::size_t rank);
Dim atLeast(Dim least, Dim value, std::string_view what);

} // namespace gs
