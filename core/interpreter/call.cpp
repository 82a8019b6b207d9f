#include "core/interpreter/call.h"

#include "core/base/words.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ir/elements.h"
#include "core/ops/dialect.h"
#include "core/ops/inference.h"

#include <algorithm>

namespace gs {
namespace {

std::vector<Operation::Operand> knownOperands(const Program& program, const Program::Instruction& instruction,
                                              const std::vector<const Tensor*>& tensors) {
    std::vector<Operation::Operand> operands(tensors.size());
    for (std::size_t index = 0; index < tensors.size(); ++index) {
        if (tensors[index])
            operands[index] = {&tensors[index]->type, &tensors[index]->data};
        else if (const Program::Register place = instruction.operands[index])
            operands[index] = {&program[place].value->type, nullptr};
    }
    return operands;
}

Arithmetic arithmeticOf(const Call& call, ElementType data) {
    if (data != ElementType::Float32)
        return data != ElementType::Unknown && info(data).bits <= 16 ? Arithmetic::Quantized : Arithmetic::Plain;
    const bool hasIntegerWeights = info(call.node().op).family == Family::Layer && call.has(conv2d::filter) &&
                                   !isFloat(call.element(conv2d::filter));
    return hasIntegerWeights ? Arithmetic::Hybrid : Arithmetic::Plain;
}

} // namespace

Call::Call(Interpreter& interpreter, const Program& program, const Program::Instruction& instruction,
           std::vector<const Tensor*> operands)
    : Operation(*instruction.node, knownOperands(program, instruction, operands)), _interpreter(interpreter),
      _program(program), _instruction(instruction), _tensors(std::move(operands)),
      _results(instruction.results.size()) {}

std::vector<Tensor> Call::perform() {
    if (!actsAs(node().op))
        expectChannelsLast();
    _types = orFail(inferTypes(*this));
    if (_types.empty() ? info(node().op).family != Family::Control : _types[0].shape && !isStatic(*_types[0].shape))
        failUnsupported("Graphstep cannot tell the shape of the {}'s result", operatorNameOf(node()));
    // An operator without operands has a kernel for any element type.
    const ElementType data = has(dataSlot()) ? element(dataSlot()) : ElementType::Unknown;
    const Arithmetic arithmetic = arithmeticOf(*this, data);
    const Kernel special =
        arithmetic == Arithmetic::Plain ? nullptr : KernelTable::builtIn().find(node().op, data, arithmetic);
    const Kernel kernel = special ? special : KernelTable::builtIn().find(node().op, data, Arithmetic::Plain);
    if (!kernel)
        reject(data);
    for (std::size_t index = 0; index < _types.size(); ++index)
        if (_types[index].element == ElementType::Unknown || (special && arithmetic == Arithmetic::Quantized))
            _types[index].element = resultValue(index).type.element;
    kernel(*this);
    // A kernel that was cancelled has left work undone, and this fails then.
    _interpreter.spend(0);

    for (std::size_t index = 0; index < _results.size(); ++index) {
        if (_results[index].type.element != resultValue(index).type.element)
            reject(resultValue(index).type.element);
        _results[index].scales = _program[_instruction.results[index]].scales;
    }
    for (auto& [id, tensor] : _remembered)
        _interpreter.setVariable(id, std::move(tensor));
    return std::move(_results);
}

const Value& Call::operandValue(Slot operand) const {
    type(operand);
    return *_program[_instruction.operands[operand]].value;
}

void Call::reject(ElementType element) const {
    failUnsupported("Graphstep cannot run {} on {}", operatorNameOf(node()), info(element).name);
}

void Call::expectChannelsLast() const {
    if (dialect().channelOrder(node()) != ChannelOrder::Last)
        failUnsupported("Graphstep cannot run {} with the channels first", operatorNameOf(node()));
}

std::vector<Tensor> Call::tensorsFrom(Slot first) const {
    std::vector<Tensor> tensors;
    for (const Slot operand : slots())
        if (operand >= first)
            tensors.push_back(tensor(operand));
    return tensors;
}

Tensor Call::run(Op op, std::span<const Tensor* const> operands, Record attributes) const {
    const GraphId graph(0);
    Patch patch{.graphs = {{graph, nullptr, share(Graph())}}};
    const auto declare = [&](TensorType type) {
        const ValueId id(patch.values.size());
        patch.values.push_back({id, nullptr, share(Value{.graph = graph, .type = std::move(type)})});
        return id;
    };
    Node inner{.graph = graph, .op = op, .results = {ValueId(0)}, .attributes = std::move(attributes)};
    std::vector<Operand> known;
    std::vector<Tensor> inputs;
    for (const Tensor* operand : operands) {
        inner.operands.push_back(operand ? declare(operand->type) : ValueId());
        known.push_back(operand ? Operand{&operand->type, &operand->data} : Operand());
        if (operand)
            inputs.push_back(*operand);
    }
    const Types types = orFail(inferTypes(Operation(inner, std::move(known))));
    if (types.empty())
        failUnsupported("Graphstep cannot tell the shape of the {}'s result", operatorNameOf(node()));
    inner.results = {declare(types[0])};
    patch.nodes.push_back({NodeId(0), nullptr, share(inner)});

    Model model;
    model.apply(patch);
    return _interpreter.run(Program::ofNodes(model, {NodeId(0)}, inner.results), inputs).at(0);
}

void Call::expectPlain(Slot operand, ElementType expected) const {
    // A float tensor may carry the ranges of a calibration, which change nothing.
    const bool isQuantized = expected != ElementType::Float32 && !operandValue(operand).quantization.scale.empty();
    if (element(operand) != expected || isQuantized)
        reject(element(operand));
}

const Tensor& Call::tensor(Slot operand) const {
    const Value& value = operandValue(operand);
    if (!_tensors[operand])
        failUnsupported("Graphstep cannot run {} on the encoded data of {}", operatorNameOf(node()),
                        inQuotes(value.name));
    return *_tensors[operand];
}

const TensorType& Call::resultType(std::size_t result) const {
    return _types[result];
}

std::span<std::uint8_t> Call::rawOut(std::size_t result) {
    auto [tensor, memory] = _interpreter.allocate(resultType(result));
    give(result, std::move(tensor));
    return memory;
}

std::span<std::uint8_t> Call::rawScratch(TensorType type) {
    auto [tensor, memory] = _interpreter.allocate(std::move(type));
    _scratch.push_back(std::move(tensor));
    return memory;
}

void Call::giveAll(std::vector<Tensor> tensors) {
    if (tensors.size() != _results.size())
        fail("it has {}, but its graph gives {}", formatCount(_results.size(), "result"), tensors.size());
    _results = std::move(tensors);
}

void Call::rememberBytes(Slot operand, std::span<const std::byte> state) {
    if (!operandValue(operand).isVariable)
        return;
    auto [tensor, memory] = _interpreter.allocate(type(operand));
    std::ranges::copy(state, reinterpret_cast<std::byte*>(memory.data()));
    tensor.scales = _program[_instruction.operands[operand]].scales;
    _remembered.emplace_back(node().operands[operand], std::move(tensor));
}

} // namespace gs
