#include "core/base/words.h"
#include "core/edit/editor.h"
#include "core/edit/retyping.h"
#include "core/ir/validation.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs::edit {
namespace {

/// An output keeps its name and its place, so it is the source that gives way.
void handOver(Editor& editor, ValueId port, ValueId source) {
    const Model& model = editor.model();
    if (model.isPinned(source) || !model.producer(source) || model[source].isVariable || !model.producer(port))
        fail("an output must be a tensor of its own, which an operator computes");
    editor.replaceUses(port, editor.detachFromProducer(port));
    editor.change(model.producer(source), [&](Node& node) { std::ranges::replace(node.results, source, port); });
    editor.replaceUses(source, port);
    editor.change(port, [&](Value& value) {
        value.type = model[source].type;
        value.quantization = model[source].quantization;
    });
}

/// As a Dequantize of weights does, or a handle of a resource.
bool readsOnlyConstants(const Model& model, NodeId node) {
    return std::ranges::all_of(model[node].operands, [&](ValueId operand) { return !operand || model[operand].data; });
}

ValueId flowingInto(const Model& model, NodeId id) {
    const Node& node = model[id];
    const auto flows = [&](ValueId operand) { return operand && !model[operand].data && !model[operand].isVariable; };
    if (const std::size_t slot = info(node.op).dataSlot(); slot < node.operands.size() && flows(node.operands[slot]))
        return node.operands[slot];
    const auto first = std::ranges::find_if(node.operands, flows);
    if (first == node.operands.end())
        fail("{} reads only constants", mention(model, id));
    return *first;
}

} // namespace

Result<Edit> erase(const Model& model, const std::set<NodeId>& nodes) {
    return make(model, model[*nodes.begin()].graph, EditKind::Delete, subjectOf(model, nodes), [&](Editor& editor) {
        const Model& now = editor.model();
        for (const NodeId id : nodes)
            editor.remove(id);
        Graph ports = model[editor.graph()];
        std::vector<ValueId> looseEnds;
        bool didFeed = false;
        for (const NodeId id : schedule(model, nodes)) {
            for (const ValueId result : model[id].results) {
                didFeed |= now.needs(result) > 0;
                if (!now.uses(result).empty())
                    ports.inputs.push_back(result);
            }
            for (const ValueId operand : model[id].operands)
                if (operand && now.producer(operand) && now.needs(operand) == 0 && !has(looseEnds, operand) &&
                    !readsOnlyConstants(model, now.producer(operand)))
                    looseEnds.push_back(operand);
        }
        const auto isLost = [&](ValueId output) { return nodes.contains(model.producer(output)); };
        const auto place = std::ranges::find_if(ports.outputs, isLost);
        if (didFeed)
            ports.outputs.insert(place, looseEnds.begin(), looseEnds.end());
        std::erase_if(ports.outputs, isLost);
        editor.setPorts(ports.inputs, ports.outputs);
    });
}

Result<Edit> bypass(const Model& model, const std::set<NodeId>& nodes) {
    return make(model, model[*nodes.begin()].graph, EditKind::Bypass, subjectOf(model, nodes), [&](Editor& editor) {
        const Model& now = editor.model();
        for (const NodeId id : schedule(model, nodes)) {
            if (now[id].results.size() != 1)
                fail("{} has {}, and only one can be bypassed", mention(model, id),
                     formatCount(now[id].results.size(), "result"));
            if (now.isPort(now[id].results[0]))
                handOver(editor, now[id].results[0], flowingInto(now, id));
            editor.replaceUses(now[id].results[0], flowingInto(now, id));
            editor.remove(id);
        }
    });
}

Result<Edit> rewire(const Model& model, Socket socket, ValueId source) {
    const GraphId graph = model[source].graph;
    const std::string subject =
        socket.node ? nameOf(model, model[socket.node]) : model[model[graph].outputs.at(socket.position)].name;
    return make(model, graph, EditKind::Rewire, subject, [&](Editor& editor) {
        if (editor.at(socket) == source)
            fail("it reads that tensor already");
        if (!socket.node)
            return handOver(editor, editor.at(socket), source);
        if (const NodeId producer = model.producer(source); producer && reaches(model, socket.node, producer))
            fail("that would make a cycle: the tensor is computed from this {}", titleOf(model[socket.node]));
        editor.connect(socket, source);
    });
}

Result<Edit> disconnect(const Model& model, Socket socket) {
    const Node& node = model[socket.node];
    return make(model, node.graph, EditKind::Rewire, nameOf(model, node), [&](Editor& editor) {
        const std::vector<Parameter>& parameters = info(node.op).operands;
        if (!editor.at(socket) || parameters.empty())
            return;
        const Parameter& parameter = parameters[std::min(socket.position, parameters.size() - 1)];
        if (parameter.arity == Parameter::Arity::One)
            fail("{} needs its {}", titleOf(node), parameter.name);
        editor.connect(socket, {});
        if (parameter.arity == Parameter::Arity::Variadic)
            editor.change(socket.node, [&](Node& changed) {
                changed.operands.erase(changed.operands.begin() + static_cast<std::ptrdiff_t>(socket.position));
                changed.details.erase("mutating_variable_inputs");
            });
    });
}

} // namespace gs::edit
