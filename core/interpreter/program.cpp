#include "core/interpreter/program.h"

#include "core/base/words.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ops/schedule.h"

namespace gs {

/// The Compiler gives each value a register, and each node an instruction.
class Program::Compiler {
public:
    Compiler(const Model& model, Bodies& compiled) : _model(model), _compiled(compiled) {}

    Program compileGraph(GraphId graph, std::span<const ValueId> outputs) {
        for (const ValueId input : _model[graph].inputs)
            _program._inputs.push_back(registerOf(input));
        return compile(schedule(_model, graph), outputs);
    }

    Program compileRegion(const std::set<NodeId>& nodes, std::span<const ValueId> outputs) {
        _findsInputs = true;
        return compile(schedule(_model, nodes), outputs);
    }

private:
    Program compile(std::span<const NodeId> order, std::span<const ValueId> outputs) {
        _program._instructions.reserve(order.size());
        for (const NodeId id : order)
            addInstruction(id);
        for (const ValueId output : outputs)
            _program._outputs.push_back(registerToRead(output));
        _program.findLastUses();
        return std::move(_program);
    }

    void addInstruction(NodeId id) {
        const Node& node = _model[id];
        if (!hasKernel(node.op))
            failUnsupported("Graphstep cannot run {}{}", node.op == Op::Custom ? "the custom operator " : "",
                            operatorNameOf(node));
        Instruction& instruction = _program._instructions.emplace_back(Instruction{_model.find(id)});
        for (const ValueId operand : node.operands)
            instruction.operands.push_back(operand ? registerToRead(operand) : Register());
        for (const ValueId result : node.results)
            instruction.results.push_back(registerOf(result));
        for (const ValueId intermediate : node.intermediates)
            instruction.intermediates.push_back(intermediate ? _model.find(intermediate) : share(Value()));
        for (const GraphId body : calledGraphs(node)) {
            if (!_compiled.contains(body))
                _compiled[body] = share(Compiler(_model, _compiled).compileGraph(body, _model[body].outputs));
            _program._bodies[body] = _compiled[body];
        }
    }

    Register registerOf(ValueId id) {
        const auto [entry, isNew] = _registers.try_emplace(id, _program._cells.size());
        if (!isNew)
            return entry->second;
        const Shared<Value>& value = _model.find(id);
        Cell& cell = _program._cells.emplace_back(Cell{id, value});
        if (value->isPlainConstant())
            cell.constant = tensorOf(*value);
        cell.scales = cell.constant ? cell.constant->scales : scalesOf(*value);
        if (const auto* blocks = value->quantization.more.get<Record>("details"))
            if (const auto* scales = blocks->get<ValueId>("scales"); scales && !blocks->get<ValueId>("zero_points"))
                cell.blockScales = _model.find(*scales);
        return entry->second;
    }

    /// In a region, what is read before anything writes it is an input.
    Register registerToRead(ValueId id) {
        if (_findsInputs && !_registers.contains(id) && !_model[id].data && !_model[id].isVariable)
            _program._inputs.push_back(registerOf(id));
        return registerOf(id);
    }

    const Model& _model;
    Bodies& _compiled;
    Program _program;
    std::unordered_map<ValueId, Register> _registers;
    bool _findsInputs = false;
};

Program Program::ofGraph(const Model& model, GraphId graph, std::span<const ValueId> outputs) {
    Bodies compiled;
    return Compiler(model, compiled).compileGraph(graph, outputs);
}

Program Program::ofNodes(const Model& model, const std::set<NodeId>& nodes, std::span<const ValueId> outputs) {
    Bodies compiled;
    return Compiler(model, compiled).compileRegion(nodes, outputs);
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

std::vector<const Program*> Program::withBodies() const {
    std::vector<const Program*> programs{this};
    std::set<GraphId> seen;
    for (std::size_t index = 0; index < programs.size(); ++index)
        for (const auto& [graph, body] : programs[index]->_bodies)
            if (body && seen.insert(graph).second)
                programs.push_back(body.get());
    return programs;
}

const Program& Program::body(GraphId graph) const {
    const auto found = _bodies.find(graph);
    if (found == _bodies.end())
        fail("it names no graph to run");
    return *found->second;
}

} // namespace gs
