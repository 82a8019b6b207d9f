#include "core/base/limits.h"
#include "core/base/words.h"
#include "core/data/real_values.h"
#include "core/edit/editor.h"
#include "core/formats/text/snippets.h"
#include "core/ops/cone.h"
#include "core/ops/excerpt.h"

#include <algorithm>

namespace gs::edit {
namespace {

std::vector<ValueId>& portsOf(Graph& graph, PortKind kind) {
    return kind == PortKind::Input ? graph.inputs : graph.outputs;
}

/// What the new ports do not need goes: all of it, or only what the old ones needed.
void moveToPorts(Editor& editor, Graph ports, const std::vector<ValueId>& inputsIfNeeded, bool removesAll) {
    const Model& model = editor.model();
    const Graph old = model[editor.graph()];
    const std::set<NodeId> kept = coneOf(model, editor.graph(), ports.inputs, ports.outputs);
    for (const NodeId id :
         removesAll ? model.nodesOf(editor.graph()) : coneOf(model, editor.graph(), old.inputs, old.outputs))
        if (!kept.contains(id))
            editor.remove(id);
    // A loose branch that hung on what is gone cannot stay.
    for (bool hasRemoved = !removesAll; std::exchange(hasRemoved, false);)
        for (const NodeId id : std::set(model.nodesOf(editor.graph())))
            if (std::ranges::any_of(model[id].operands, [&](ValueId operand) {
                    return operand && editor.base().producer(operand) && !model.producer(operand) &&
                           !has(ports.inputs, operand);
                })) {
                editor.remove(id);
                hasRemoved = true;
            }
    for (const ValueId input : ports.inputs) {
        if (model.producer(input))
            editor.detachFromProducer(input);
        if (model[input].isEncoded())
            fail("{} is stored sparse or compressed, and cannot become an input", inQuotes(model[input].name));
        if (!has(old.inputs, input))
            editor.change(input, [](Value& value) { value.data.reset(); });
    }
    std::erase_if(ports.inputs, [&](ValueId input) {
        return has(inputsIfNeeded, input) && model.uses(input).empty() && !has(ports.outputs, input);
    });
    editor.setPorts(ports.inputs, ports.outputs);
}

/// The result has the shape that the tensor is declared with, or else that of the numbers.
Tensor filledTo(const Value& tensor, const Tensor& numbers) {
    const std::optional<std::size_t> size = tensor.type.byteSize();
    if (size && numbers.data.size() == *size)
        return {tensor.type, numbers.data};
    if (size && numbers.count() == 1 && *size <= limits::filledBytes) {
        std::string repeated;
        while (repeated.size() < *size)
            repeated += numbers.data.view();
        return {tensor.type, Bytes::from(std::move(repeated))};
    }
    if (!tensor.type.shape && numbers.count() == 1)
        return {{tensor.type.element, Shape()}, numbers.data};
    if (size || !refines(numbers.shape(), tensor.type.shape))
        fail("{} is {}, and the numbers are {}", inQuotes(tensor.name), toString(tensor.type),
             toString(numbers.shape()));
    return numbers;
}

} // namespace

Result<Edit> addPort(const Model& model, PortKind kind, ValueId tensor) {
    return make(model, model[tensor].graph, EditKind::SetPorts, model[tensor].name, [&](Editor& editor) {
        Graph ports = model[editor.graph()];
        if (has(portsOf(ports, kind), tensor))
            return;
        portsOf(ports, kind).push_back(tensor);
        if (kind == PortKind::Output)
            return editor.setPorts(ports.inputs, ports.outputs);
        std::vector<ValueId> read = model[editor.graph()].inputs;
        std::erase_if(read, [&](ValueId input) { return model.uses(input).empty(); });
        moveToPorts(editor, ports, read, false);
    });
}

Result<Edit> removePort(const Model& model, PortKind kind, ValueId tensor) {
    return make(model, model[tensor].graph, EditKind::SetPorts, model[tensor].name, [&](Editor& editor) {
        Graph ports = model[editor.graph()];
        if (kind == PortKind::Input && (!model.uses(tensor).empty() || has(ports.outputs, tensor)))
            fail("the input is still read, by {}",
                 model.uses(tensor).empty() ? "an output" : mention(model, model.uses(tensor)[0].node));
        std::erase(portsOf(ports, kind), tensor);
        moveToPorts(editor, ports, {}, false);
    });
}

Result<Edit> movePort(const Model& model, PortKind kind, ValueId tensor, std::ptrdiff_t by) {
    return make(model, model[tensor].graph, EditKind::SetPorts, model[tensor].name, [&](Editor& editor) {
        Graph ports = model[editor.graph()];
        std::vector<ValueId>& list = portsOf(ports, kind);
        const auto from = std::ranges::find(list, tensor) - list.begin();
        if (from < std::ssize(list) && from + by >= 0 && from + by < std::ssize(list))
            std::swap(list[from], list[from + by]);
        editor.setPorts(ports.inputs, ports.outputs);
    });
}

Result<Edit> cut(const Model& model, GraphId graph, const std::vector<ValueId>& inputs,
                 const std::vector<ValueId>& outputs) {
    const Graph& old = model[graph];
    const ValueId named = !outputs.empty() ? outputs[0] : !inputs.empty() ? inputs[0] : ValueId();
    return make(model, graph, EditKind::Cut, named ? model[named].name : "", [&](Editor& editor) {
        std::vector<ValueId> unlisted = old.inputs;
        std::erase_if(unlisted, [&](ValueId input) { return has(inputs, input); });
        Graph ports{.inputs = inputs, .outputs = outputs.empty() ? old.outputs : outputs};
        ports.inputs.insert(ports.inputs.end(), unlisted.begin(), unlisted.end());
        // To name some of the inputs, as one does to give their shapes, is not to reorder them.
        if (ports.inputs.size() == old.inputs.size() && !unlisted.empty())
            ports.inputs = old.inputs;
        if (ports.inputs != old.inputs || ports.outputs != old.outputs)
            moveToPorts(editor, ports, unlisted, true);
    });
}

Result<Edit> pin(const Model& model, ValueId tensor, const Tensor& numbers) {
    const Value& old = model[tensor];
    return make(model, old.graph, EditKind::Pin, old.name, [&](Editor& editor) {
        Graph ports = model[old.graph];
        if (old.data || old.isVariable || has(ports.outputs, tensor))
            fail("{} is a constant, a state or an output, and cannot be pinned", inQuotes(old.name));
        const Tensor filled = filledTo(old, convertFor(old, numbers).tensor);
        const ValueId standIn = model.producer(tensor) ? editor.detachFromProducer(tensor) : ValueId();
        std::erase(ports.inputs, tensor);
        editor.setPorts(ports.inputs, ports.outputs);
        editor.change(tensor, [&](Value& value) {
            value.type = filled.type;
            value.data = filled.data;
            value.details = {};
        });
        editor.removeIfUnused(standIn);
    });
}

Result<Edit> pin(const Model& model, ValueId tensor, std::string_view text) {
    const bool takesReals = holdsRealValues(model[tensor]);
    const TensorType row{takesReals ? ElementType::Float32 : model[tensor].type.element, Shape{dynamicDim}};
    GS_TRY(parsed, text::parseElements(text, row));
    return pin(model, tensor, Tensor{parsed.first, parsed.second});
}

Result<Edit> cutOff(const Model& model, NodeId id) {
    const Node& node = model[id];
    const std::set<NodeId> before = reachFrom(model, {id}, Flow::Upstream);
    const std::set<NodeId> behind = reachFrom(model, {id}, Flow::Downstream);
    std::vector<ValueId> ports;
    if (before.size() <= behind.size()) {
        std::ranges::copy_if(node.results, std::back_inserter(ports),
                             [&](ValueId result) { return model.needs(result) > 0; });
        return cut(model, node.graph, ports, {});
    }
    std::ranges::copy_if(model[node.graph].outputs, std::back_inserter(ports),
                         [&](ValueId output) { return !behind.contains(model.producer(output)); });
    for (const ValueId operand : node.operands)
        if (operand && model.producer(operand) && !has(ports, operand))
            ports.push_back(operand);
    return cut(model, node.graph, {}, ports);
}

Result<Model> extract(const Model& model, const std::set<NodeId>& nodes) {
    GS_TRY(excerpt, excerptOf(model, nodes));
    const GraphId graph = model[*nodes.begin()].graph;
    const Graph& loose = excerpt.model[excerpt.model.mainGraph()];
    if (loose.outputs.empty())
        return error("nothing reads what these operators give");
    if (entriesOf(model) != std::set{graph})
        return std::move(excerpt.model);
    std::map<ValueId, ValueId> originals;
    for (const auto& [original, copy] : excerpt.values)
        originals[copy] = original;
    Graph ports = loose;
    for (auto* list : {&ports.inputs, &ports.outputs})
        for (ValueId& port : *list)
            port = originals.at(port);
    Model extracted = model;
    if (nodes.size() < model.nodesOf(graph).size()) {
        GS_TRY(edit, cut(model, graph, ports.inputs, ports.outputs));
        extracted.apply(edit.patch);
    }
    return extracted;
}

} // namespace gs::edit
