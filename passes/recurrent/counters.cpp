#include "passes/recurrent/counters.h"

#include "core/interpreter/kernels/kernels.h"
#include "core/ops/inference.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs::passes {
namespace {

constexpr Dim mostCounterElements = 32;

bool isCounterElement(const Value& value) {
    const ElementType element = value.type.element;
    return (element == ElementType::Int32 || element == ElementType::Int64 || element == ElementType::Bool) &&
           value.quantization.scale.empty();
}

/// A result whose size the file leaves open is taken to be small. The budget ends the run if it is not.
bool mayBeCounter(const Value& value) {
    return isCounterElement(value) && sizeOf(value.type.shape.value_or(Shape{})) <= mostCounterElements;
}

} // namespace

bool CounterSlice::isCounterConstant(const Value& value) {
    return value.isPlainConstant() && mayBeCounter(value);
}

CounterSlice::CounterSlice(const Model& model, GraphId graph, const std::vector<bool>& isInputKnown)
    : _model(model), _graph(graph) {
    for (std::size_t index = 0; index < isInputKnown.size(); ++index)
        if (isInputKnown[index])
            _values.insert(model[graph].inputs[index]);
    std::set<NodeId> nodes;
    for (const NodeId id : schedule(model, graph)) {
        const Node& node = model[id];
        if (hasKernel(node.op) && info(node.op).effect == Effect::Pure &&
            std::ranges::all_of(node.operands, [&](ValueId operand) { return !operand || gives(operand); }) &&
            std::ranges::all_of(node.results, [&](ValueId result) { return mayBeCounter(model[result]); })) {
            nodes.insert(id);
            _values.insert(node.results.begin(), node.results.end());
        }
    }
    _program = Program::ofNodes(model, nodes, {});
}

Feed CounterSlice::run(std::span<const std::optional<Tensor>> inputs) const {
    Feed computed;
    for (std::size_t index = 0; index < inputs.size(); ++index)
        if (inputs[index])
            computed[_model[_graph].inputs[index]] = *inputs[index];
    std::vector<Tensor> given;
    for (const Program::Register place : _program->inputs())
        given.push_back(computed.at((*_program)[place].id));
    Interpreter({.work = 1e9, .bytes = std::size_t{64} << 10})
        .invoke(*_program, given, [&](ValueId id, const Tensor& tensor) { computed[id] = tensor; });
    return computed;
}

Tensor CounterSlice::valueIn(const Feed& computed, ValueId value) const {
    return computed.contains(value) ? computed.at(value) : tensorOf(_model[value]);
}

OrMiss<CounterHistory> traceCounters(NodeRef loop, Builder& builder) {
    const Model& model = builder.model();
    const GraphId body = loop[attr::loopBody];
    const GraphId condition = loop[attr::loopCondition];
    std::vector<bool> isCounter;
    for (const ValueRef operand : loop.operands())
        isCounter.push_back(CounterSlice::isCounterConstant(*operand));
    // A counter starts as a constant, and the body computes its next value from counters alone.
    std::optional<CounterSlice> advance;
    for (std::vector<bool> before; before != isCounter;) {
        before = isCounter;
        advance.emplace(model, body, isCounter);
        for (std::size_t index = 0; index < isCounter.size(); ++index)
            isCounter[index] = isCounter[index] && advance->gives(model[body].outputs[index]);
    }
    const CounterSlice decide(model, condition, isCounter);
    const ValueId verdict = model[condition].outputs[0];
    if (!advance || !decide.gives(verdict))
        return miss(loop, "its trip count is unknown: the condition depends on more than constants and counters");

    CounterHistory history(1);
    for (std::size_t index = 0; index < isCounter.size(); ++index)
        history[0].push_back(isCounter[index] ? std::optional(tensorOf(*loop[variadic::first + index])) : std::nullopt);
    const std::size_t iterationSize = model.nodesOf(body).size() + model.nodesOf(condition).size() + isCounter.size();
    for (;;) {
        const Tensor goesOn = decide.valueIn(decide.run(history.back()), verdict);
        if (goesOn.type.element != ElementType::Bool || goesOn.count() != 1)
            return miss(loop, "its condition is not one bool");
        if (goesOn.data.data()[0] == 0)
            return history;
        if (history.size() * iterationSize > builder.settings().growthBudget.operators)
            return miss(loop, "it runs more than {} times, which is all that the budget has room for",
                        history.size() - 1);
        const Feed computed = advance->run(history.back());
        auto& next = history.emplace_back(isCounter.size());
        for (std::size_t index = 0; index < isCounter.size(); ++index)
            if (isCounter[index])
                next[index] = advance->valueIn(computed, model[body].outputs[index]);
    }
}

} // namespace gs::passes
