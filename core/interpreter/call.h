#pragma once

#include "core/base/parallel.h"
#include "core/interpreter/interpreter.h"
#include "core/ops/infer/operation.h"

#include <complex>

namespace gs {

/// A Flag is a bool as it is stored, where any byte but 0 is true. No integer element has this C++ type.
using Flag = char8_t;

/// ElementOf gives the element type that a C++ type stands for. Asking for any other C++ type does not compile.
template <class T>
struct ElementOf;
template <>
struct ElementOf<float> : std::integral_constant<ElementType, ElementType::Float32> {};
template <>
struct ElementOf<std::int8_t> : std::integral_constant<ElementType, ElementType::Int8> {};
template <>
struct ElementOf<std::uint8_t> : std::integral_constant<ElementType, ElementType::UInt8> {};
template <>
struct ElementOf<std::int16_t> : std::integral_constant<ElementType, ElementType::Int16> {};
template <>
struct ElementOf<std::int32_t> : std::integral_constant<ElementType, ElementType::Int32> {};
template <>
struct ElementOf<std::int64_t> : std::integral_constant<ElementType, ElementType::Int64> {};
template <>
struct ElementOf<std::uint16_t> : std::integral_constant<ElementType, ElementType::UInt16> {};
template <>
struct ElementOf<std::uint32_t> : std::integral_constant<ElementType, ElementType::UInt32> {};
template <>
struct ElementOf<std::complex<float>> : std::integral_constant<ElementType, ElementType::Complex64> {};
template <>
struct ElementOf<Flag> : std::integral_constant<ElementType, ElementType::Bool> {};

template <class T>
constexpr ElementType elementOf = ElementOf<T>::value;

/// A Call is one run of one node, as its kernel sees it. Inference has checked the operands' shapes and gives the
/// results', and every accessor checks the element type, so a kernel that keeps to those shapes stays in bounds.
class Call : public Operation {
public:
    Call(Interpreter& interpreter, const Program& program, const Program::Instruction& instruction,
         std::vector<const Tensor*> operands);

    std::vector<Tensor> perform();

    Interpreter& interpreter() const { return _interpreter; }
    const Program& body(Key<GraphId> key) const { return _program.body((*this)[key]); }
    const Program& body(GraphId graph) const { return _program.body(graph); }
    const Value& operandValue(Slot operand) const;
    /// The result is null unless the operand has a scale for each block.
    const Value* blockScalesOf(Slot operand) const {
        return _program[_instruction.operands[operand]].blockScales.get();
    }
    const Value& resultValue(std::size_t result) const { return *_program[_instruction.results[result]].value; }
    const Value& intermediate(std::size_t index) const { return *_instruction.intermediates.at(index); }
    [[noreturn]] void reject(ElementType element) const;
    void expectChannelsLast() const;

    const Tensor& tensor(Slot operand) const;
    std::vector<Tensor> tensorsFrom(Slot first) const;
    /// The operand must hold plain numbers of that type, without a scale.
    template <class T>
    std::span<const T> in(Slot operand) const {
        expectPlain(operand, elementOf<T>);
        return tensor(operand).as<T>();
    }
    /// The operand must have that type, and may have a scale.
    template <class T>
    std::span<const T> stored(Slot operand) const {
        if (element(operand) != elementOf<T>)
            reject(element(operand));
        return tensor(operand).as<T>();
    }
    /// The span is empty for an omitted operand.
    std::span<const float> optionalFloats(Slot operand) const {
        return has(operand) ? in<float>(operand) : std::span<const float>();
    }

    std::size_t resultCount() const { return _results.size(); }
    const TensorType& resultType(std::size_t result = 0) const;
    const Shape& resultShape(std::size_t result = 0) const { return *resultType(result).shape; }
    /// This gives the memory for a result, which the kernel must fill.
    std::span<std::uint8_t> rawOut(std::size_t result = 0);
    template <class T>
    std::span<T> out(std::size_t result = 0) {
        if (resultType(result).element != elementOf<T>)
            reject(resultType(result).element);
        const std::span memory = rawOut(result);
        return {reinterpret_cast<T*>(memory.data()), memory.size() / sizeof(T)};
    }
    /// This gives memory that lasts as long as the call, and that the kernel must fill before it reads it.
    template <class T>
    std::span<T> uncleared(const Shape& shape) {
        const std::span memory = rawScratch({elementOf<T>, shape});
        return {reinterpret_cast<T*>(memory.data()), memory.size() / sizeof(T)};
    }
    /// This gives zeros that last as long as the call.
    template <class T = float>
    std::span<T> scratch(const Shape& shape) {
        const std::span<T> memory = uncleared<T>(shape);
        std::fill(memory.begin(), memory.end(), T{0});
        return memory;
    }

    /// This does the chunks of a range on all cores. The work must neither allocate tensors nor charge the budget.
    template <class Work>
    void inParallel(Dim count, Dim chunkSize, Work work) const {
        if (count > chunkSize) {
            forEachChunk(count, chunkSize, [&](Dim begin, Dim end) {
                if (!_interpreter.isCancelled())
                    work(begin, end);
            });
        } else if (count > 0) {
            work(0, count);
        }
    }

    /// This runs another operator, in terms of which the call's own is defined. A null operand is an omitted one.
    Tensor run(Op op, std::span<const Tensor* const> operands, Record attributes = {}) const;
    template <std::same_as<Tensor>... Tensors>
    Tensor run(Op op, const Tensors&... operands) const {
        return run(op, std::array{&operands...});
    }

    void give(std::size_t result, Tensor tensor) { _results[result] = std::move(tensor); }
    void giveAll(std::vector<Tensor> tensors);
    /// This stores the new value of a variable operand.
    template <class T>
    void remember(Slot operand, std::span<T> state) {
        rememberBytes(operand, std::as_bytes(state));
    }

private:
    void expectPlain(Slot operand, ElementType expected) const;
    std::span<std::uint8_t> rawScratch(TensorType type);
    void rememberBytes(Slot operand, std::span<const std::byte> state);

    Interpreter& _interpreter;
    const Program& _program;
    const Program::Instruction& _instruction;
    std::vector<const Tensor*> _tensors;
    Types _types;
    std::vector<Tensor> _results;
    std::vector<Tensor> _scratch;
    std::vector<std::pair<ValueId, Tensor>> _remembered;
};

} // namespace gs
