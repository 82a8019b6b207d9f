#include "core/interpreter/program.h"

#include "core/base/words.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ops/schedule.h"

namespace gs {

Program Program::ofGraph(const Model& model, GraphId graph) {
    Bodies compiled;
    return {model, schedule(model, graph), &model[graph].inputs, model[graph].outputs, compiled};
}

Program Program::ofNodes(const Model& model, const std::set<NodeId>& nodes, std::span<const ValueId> outputs) {
    Bodies compiled;
    return {model, schedule(model, nodes), nullptr, outputs, compiled};
}

Program::Program(const Model& model, std::span<const NodeId> order, const std::vector<ValueId>* inputs,
                 std::span<const ValueId> outputs, Bodies& compiled) {
    std::unordered_map<ValueId, Register> registers;
    const auto place = [&](ValueId id, bool isRead) {
        if (!id)
            return Register();
        const auto [entry, isNew] = registers.try_emplace(id, _cells.size());
        if (isNew) {
            const Shared<Value>& value = model.find(id);
            _cells.push_back({id, value, value->isPlainConstant() ? std::optional(tensorOf(*value)) : std::nullopt});
            if (isRead && !inputs && !value->data && !value->isVariable)
                _inputs.push_back(entry->second);
        }
        return entry->second;
    };
    for (const ValueId input : inputs ? std::span(*inputs) : std::span<const ValueId>())
        _inputs.push_back(place(input, false));

    _instructions.reserve(order.size());
    for (const NodeId id : order) {
        const Node& node = model[id];
        Instruction& instruction = _instructions.emplace_back(Instruction{model.find(id), kernelFor(node.op)});
        if (!instruction.kernel)
            unsupported("Graphstep cannot run {}{}", node.op == Op::Custom ? "the custom operator " : "",
                        operatorNameOf(node));
        for (const ValueId operand : node.operands)
            instruction.operands.push_back(place(operand, true));
        for (const ValueId result : node.results)
            instruction.results.push_back(place(result, false));
        for (const GraphId body : calledGraphs(node)) {
            if (!compiled.contains(body))
                compiled[body] =
                    share(Program(model, schedule(model, body), &model[body].inputs, model[body].outputs, compiled));
            _bodies[body] = compiled[body];
        }
    }
    for (const ValueId output : outputs)
        _outputs.push_back(place(output, true));
    findLastUses();
}

void Program::findLastUses() {
    std::vector<bool> isNeeded(_cells.size());
    for (const Register output : _outputs)
        isNeeded[output.index()] = true;
    for (auto instruction = _instructions.rbegin(); instruction != _instructions.rend(); ++instruction) {
        for (const auto* touched : {&instruction->results, &instruction->operands}) {
            for (const Register place : *touched) {
                if (place && !isNeeded[place.index()])
                    instruction->lastUses.push_back(place);
                if (place)
                    isNeeded[place.index()] = true;
            }
        }
    }
}

const Program& Program::body(GraphId graph) const {
    const auto found = _bodies.find(graph);
    if (found == _bodies.end())
        fail("it names no graph to run");
    return *found->second;
}

} // namespace gs
