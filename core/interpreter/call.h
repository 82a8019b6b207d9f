#pragma once

#include "core/interpreter/interpreter.h"
#include "core/ops/infer/operation.h"

namespace gs {

template <class T>
constexpr ElementType elementOf = std::is_same_v<T, float>          ? ElementType::Float32
                                  : std::is_same_v<T, std::int32_t> ? ElementType::Int32
                                  : std::is_same_v<T, std::int64_t> ? ElementType::Int64
                                                                    : ElementType::Bool;

/// A bool as it is stored, where any byte but 0 is true.
using Flag = std::uint8_t;

/// One run of one node, as its kernel sees it. Inference has checked the operands' shapes and gives the results',
/// and every accessor checks the element type, so a kernel that keeps to those shapes stays in bounds.
class Call : public Operation {
public:
    Call(Interpreter& interpreter, const Program& program, const Program::Instruction& instruction,
         std::vector<const Tensor*> operands);

    std::vector<Tensor> perform();

    Interpreter& interpreter() const { return _interpreter; }
    const Program& body(Key<GraphId> key) const { return _program.body((*this)[key]); }
    const Value& operandValue(std::size_t operand) const;
    const Value& resultValue(std::size_t result) const { return *_program[_instruction.results[result]].value; }
    [[noreturn]] void reject(ElementType element) const;

    const Tensor& tensor(std::size_t operand) const;
    template <class T>
    std::span<const T> in(std::size_t operand) const {
        if (element(operand) != elementOf<T> || !operandValue(operand).quantization.scale.empty())
            expectPlain(operand, elementOf<T>);
        return tensor(operand).as<T>();
    }
    /// Empty for an omitted operand.
    std::span<const float> optionalFloats(std::size_t operand) const {
        return has(operand) ? in<float>(operand) : std::span<const float>();
    }

    std::size_t resultCount() const { return _results.size(); }
    const TensorType& resultType(std::size_t result = 0) const;
    const Shape& resultShape(std::size_t result = 0) const { return *resultType(result).shape; }
    /// Memory for a result, which the kernel must fill.
    std::span<std::uint8_t> rawOut(std::size_t result = 0);
    template <class T>
    std::span<T> out(std::size_t result = 0) {
        if (resultType(result).element != elementOf<T>)
            reject(resultType(result).element);
        const std::span memory = rawOut(result);
        return {reinterpret_cast<T*>(memory.data()), memory.size() / sizeof(T)};
    }
    /// Zeros that last as long as the call.
    std::span<float> scratch(const Shape& shape);

    void give(std::size_t result, Tensor tensor) { _results[result] = std::move(tensor); }
    void giveAll(std::vector<Tensor> tensors);
    /// Stores the new value of a variable operand.
    void remember(std::size_t operand, std::span<const float> state);

private:
    void expectPlain(std::size_t operand, ElementType expected) const;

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
