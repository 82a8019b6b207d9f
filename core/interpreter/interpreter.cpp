#include "core/interpreter/interpreter.h"

#include "core/base/words.h"
#include "core/interpreter/call.h"

#include <algorithm>

namespace gs {
namespace {

constexpr double workPerOperator = 40'000;
constexpr double workPerOperand = 2'000;

} // namespace

std::vector<Tensor> Interpreter::invoke(const Program& program, std::span<const Tensor> inputs,
                                        const Observer& observe) {
    _spent = 0;
    if (!_jittersInputs)
        return run(program, inputs, observe);
    std::vector<Tensor> moved;
    for (const Tensor& input : inputs)
        moved.push_back(addJitter(input));
    return run(program, moved, observe);
}

std::vector<Tensor> Interpreter::run(const Program& program, std::span<const Tensor> inputs, const Observer& observe) {
    if (inputs.size() != program.inputs().size())
        fail("a graph with {} is given {}", formatCount(program.inputs().size(), "input"), inputs.size());
    spend(workPerOperator + workPerOperand * static_cast<double>(program.cells().size()));
    Registers registers(program.cells().size());
    const auto report = [&](Program::Register place) {
        if (observe && registers[place.index()])
            observe(program[place].id, *registers[place.index()]);
    };
    for (std::size_t index = 0; index < inputs.size(); ++index) {
        const Program::Register place = program.inputs()[index];
        const Value& input = *program[place].value;
        if (inputs[index].type.element != input.type.element)
            fail("input {} is {}, but is given {}", inQuotes(input.name), toString(input.type),
                 toString(inputs[index].type));
        Tensor tensor{inputs[index].type, inputs[index].data, program[place].scales};
        if (input.isVariable)
            setVariable(program[place].id, std::move(tensor));
        else
            registers[place.index()] = std::move(tensor);
        report(place);
    }
    for (const Program::Instruction& instruction : program.instructions()) {
        execute(program, instruction, registers);
        std::ranges::for_each(instruction.results, report);
        for (const Program::Register place : instruction.lastUses)
            registers[place.index()].reset();
    }
    std::vector<Tensor> outputs;
    for (const Program::Register place : program.outputs()) {
        const Tensor* output = read(program, place, registers);
        if (!output)
            failUnsupported("Graphstep cannot read the data of {}", inQuotes(program[place].value->name));
        outputs.push_back(*output);
    }
    return outputs;
}

/// Null for a constant that is encoded, which only the kernel that decodes it may ask for.
const Tensor* Interpreter::read(const Program& program, Program::Register place, Registers& registers) {
    const Program::Cell& cell = program[place];
    if (registers[place.index()])
        return &*registers[place.index()];
    if (cell.value->data)
        return cell.constant ? &*cell.constant : nullptr;
    const TensorType& type = cell.value->type;
    const bool isEmpty = type.shape && elementCount(*type.shape) == 0;
    if (!cell.value->isVariable && !isEmpty)
        fail("nothing gives tensor {} a value", inQuotes(cell.value->name));
    if (!_variables.contains(cell.id)) {
        Shape shape = type.shape.value_or(Shape{});
        std::ranges::replace(shape, dynamicDim, 1);
        // As in TFLite, only int8 starts at its zero point.
        const Ints& zeroPoints = cell.value->quantization.zeroPoint;
        const bool hasZeroPoint = type.element == ElementType::Int8 && !zeroPoints.empty();
        auto [tensor, memory] = allocate({type.element, shape});
        std::ranges::fill(memory, hasZeroPoint ? static_cast<std::uint8_t>(zeroPoints[0]) : 0);
        tensor.scales = cell.scales;
        _variables[cell.id] = std::move(tensor);
    }
    return &_variables[cell.id];
}

void Interpreter::execute(const Program& program, const Program::Instruction& instruction, Registers& registers) {
    const Node& node = *instruction.node;
    const Program::Cell* first = instruction.results.empty() ? nullptr : &program[instruction.results[0]];
    // A node that writes a variable only gives it its first value.
    if (first && first->value->isVariable && !_initialised.insert(first->id).second)
        return;
    spend(workPerOperator + workPerOperand * static_cast<double>(node.operands.size() + node.results.size()));
    std::vector<Tensor> results;
    try {
        std::vector<const Tensor*> operands;
        operands.reserve(instruction.operands.size());
        for (const Program::Register place : instruction.operands)
            operands.push_back(place ? read(program, place, registers) : nullptr);
        results = Call(*this, program, instruction, std::move(operands)).perform();
    } catch (const Failure& failure) {
        if (failure.cause().kind != ErrorKind::BadInput)
            throw;
        fail("{}{}: {}", operatorNameOf(node), first ? " " + inQuotes(first->value->name) : "", failure.what());
    }
    const OpInfo& op = info(info(node.op).twin);
    const bool rounds = _jitter && !op.has(Trait::MovesData | Trait::NeverRounds) && op.family != Family::Control;
    for (std::size_t index = 0; index < results.size(); ++index) {
        const Program::Register place = instruction.results[index];
        if (program[place].value->isVariable)
            setVariable(program[place].id, std::move(results[index]));
        else
            registers[place.index()] = rounds ? addJitter(results[index]) : std::move(results[index]);
    }
}

Tensor Interpreter::addJitter(const Tensor& tensor) {
    if (tensor.type.element != ElementType::Float32)
        return tensor;
    const auto [moved, memory] = allocate(tensor.type);
    std::ranges::transform(tensor.as<float>(), reinterpret_cast<float*>(memory.data()),
                           [&](float value) { return value + value * 0x1p-22F * _jitter->symmetric(); });
    return moved;
}

void Interpreter::spend(double work) {
    if (isCancelled())
        failUnsupported("the check was cancelled");
    _spent += work;
    if (_spent > _budget.work)
        failUnsupported("it takes more work than the budget of {:.0e} multiply-adds", _budget.work);
}

std::pair<Tensor, std::span<std::uint8_t>> Interpreter::allocate(TensorType type) {
    const auto count = elementCount(*type.shape);
    const std::size_t size = count ? static_cast<std::size_t>(*count) * widthOf(type.element) : 0;
    if (!count || *_liveBytes + size > _budget.bytes)
        failUnsupported("{} takes more memory than the budget of {} MiB", shortenText(toString(type)),
                        _budget.bytes / limits::mebibyte);
    spend(workPerElement * static_cast<double>(*count));
    *_liveBytes += size;
    auto* const memory = static_cast<std::uint8_t*>(::operator new(size));
    const std::shared_ptr<std::uint8_t> owner(memory, [live = _liveBytes, size](std::uint8_t* start) {
        ::operator delete(start);
        *live -= size;
    });
    return {Tensor{std::move(type), Bytes(owner, size)}, std::span(memory, size)};
}

Tensor Interpreter::zeros(TensorType type) {
    const auto [tensor, memory] = allocate(std::move(type));
    std::ranges::fill(memory, 0);
    return tensor;
}

std::uint64_t Interpreter::resourceNamed(const std::string& name) {
    const std::uint64_t handle = _resourceHandles.try_emplace(name, _resources.size()).first->second;
    _resources.resize(_resourceHandles.size());
    return handle;
}

std::optional<Tensor>& Interpreter::resource(std::uint64_t handle) {
    if (handle >= _resources.size())
        fail("its operand is no variable's handle");
    return _resources[handle];
}

std::vector<Tensor> evaluate(const Model& model, NodeId node) {
    Interpreter interpreter({}, Interpreter::Products::Portable);
    return interpreter.invoke(Program::ofNodes(model, {node}, model[node].results), {});
}

} // namespace gs
