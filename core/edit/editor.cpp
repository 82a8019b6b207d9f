#include "core/edit/editor.h"

#include "core/base/words.h"
#include "core/edit/retyping.h"
#include "core/formats/tflite/description.h"
#include "core/interpreter/weights.h"
#include "core/ir/elements.h"
#include "core/ir/validation.h"
#include "core/ops/cone.h"
#include "core/ops/dialect.h"
#include "core/ops/effects.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs::edit {
namespace {

/// This tells whether one Quantize or Dequantize lies between the two tensors.
bool areConversions(const Model& model, ValueId one, ValueId other) {
    const auto converts = [&](ValueId from, ValueId to) {
        const NodeId producer = model.find(to) ? model.producer(to) : NodeId();
        return producer && convertsPrecision(model[producer]) && model[producer].operands[0] == from;
    };
    return converts(one, other) || converts(other, one);
}

/// A port that is the old one in another type takes over its entry.
void follow(std::vector<Signature::Port>& entries, const Model& base, const Model& model,
            const std::vector<ValueId>& old, const std::vector<ValueId>& now) {
    std::vector<ValueId> heirs;
    for (Signature::Port& entry : entries) {
        const auto isHeir = [&](ValueId port) { return !has(old, port) && areConversions(base, entry.value, port); };
        if (const auto heir = std::ranges::find_if(now, isHeir); heir != now.end() && !has(now, entry.value))
            entry.value = heirs.emplace_back(*heir);
    }
    std::erase_if(entries,
                  [&](const Signature::Port& entry) { return has(old, entry.value) && !has(now, entry.value); });
    for (const ValueId port : now) {
        if (has(old, port) || has(heirs, port))
            continue;
        std::string name = model[port].name.empty() ? "tensor" : model[port].name;
        while (std::ranges::count(entries, name, &Signature::Port::name) > 0)
            name += '_';
        entries.push_back({name, port});
    }
}

/// An output that takes the place of one of its shape, as logits do of probabilities, has the same labels.
tflite::PortOrigins originsOf(const Model& model, const std::vector<ValueId>& old, const std::vector<ValueId>& now,
                              PortKind kind) {
    tflite::PortOrigins origins(now.size());
    for (std::size_t index = 0; index < now.size(); ++index) {
        if (has(old, now[index]))
            origins[index] = std::ranges::find(old, now[index]) - old.begin();
        else if (kind == PortKind::Output && index < old.size() && !has(now, old[index]) &&
                 model[old[index]].type.shape == model[now[index]].type.shape)
            origins[index] = index;
    }
    return origins;
}

} // namespace

void Editor::apply(Patch patch) {
    _model.apply(_patches.emplace_back(std::move(patch)));
}

void Editor::set(NodeId id, Shared<Node> node) {
    apply({.nodes = {{id, _model.find(id), std::move(node)}}});
}

void Editor::set(ValueId id, Shared<Value> value) {
    apply({.values = {{id, _model.find(id), std::move(value)}}});
}

void Editor::set(GraphId id, Shared<Graph> graph) {
    apply({.graphs = {{id, _model.find(id), std::move(graph)}}});
}

void Editor::change(Manifest manifest) {
    if (manifest != _model.manifest())
        apply({.manifest = {{{}, share(_model.manifest()), share(std::move(manifest))}}});
}

NodeId Editor::add(Node node) {
    const NodeId id = _model.nextNodeId();
    set(id, share(std::move(node)));
    return id;
}

ValueId Editor::add(Value value) {
    const ValueId id = _model.nextValueId();
    const std::string wanted = value.name;
    for (int suffix = 2; _model.findValue(value.name); ++suffix)
        value.name = fmt::format("{}_{}", wanted, suffix);
    value.order = Order::Last;
    set(id, share(std::move(value)));
    return id;
}

GraphId Editor::add(Graph graph) {
    const GraphId id = _model.nextGraphId();
    set(id, share(std::move(graph)));
    return id;
}

void Editor::clear(GraphId graph) {
    change(graph, [](Graph& emptied) { emptied = {}; });
    for (const NodeId id : std::set(_model.nodesOf(graph)))
        remove(id);
    for (const ValueId id : std::set(_model.valuesOf(graph)))
        set(id, nullptr);
}

ValueId Editor::at(Socket socket) const {
    const std::vector<ValueId>& tensors = socket.node ? _model[socket.node].operands : _model[_graph].outputs;
    return socket.position < tensors.size() ? tensors[socket.position] : ValueId();
}

void Editor::connect(Socket socket, ValueId source) {
    change(socket.node, [&](Node& node) {
        if (socket.position >= node.operands.size()) {
            node.operands.resize(socket.position + 1);
            node.details.erase("mutating_variable_inputs");
        }
        node.operands[socket.position] = source;
    });
}

void Editor::replaceUses(ValueId old, ValueId replacement) {
    for (const Use& use : std::vector(_model.uses(old).begin(), _model.uses(old).end()))
        connect({use.node, use.operand}, replacement);
}

ValueId Editor::detachFromProducer(ValueId id) {
    const ValueId standIn = add(_model[id]);
    change(_model.producer(id), [&](Node& node) { std::ranges::replace(node.results, id, standIn); });
    return standIn;
}

void Editor::setPorts(std::vector<ValueId> inputs, std::vector<ValueId> outputs) {
    const Graph old = _model[_graph];
    if (inputs == old.inputs && outputs == old.outputs)
        return;
    if (_model.isCalled(_graph))
        fail(
            "this would change the inputs or outputs of a graph that an operator runs, and passes them to by position");
    if (outputs.empty())
        fail("the graph would have no output left");
    for (const auto* ports : {&inputs, &outputs})
        for (const ValueId port : *ports)
            if (const Value& value = _model[port];
                !_model.isPort(port) && (value.isVariable || value.type.element == ElementType::Resource))
                fail("{} is state, and cannot become an input or an output", inQuotes(value.name));
    change(_graph, [&](Graph& graph) {
        graph.inputs = std::move(inputs);
        graph.outputs = std::move(outputs);
    });
    followPorts(old);
}

void Editor::followPorts(const Graph& old) {
    const Graph& now = _model[_graph];
    Manifest manifest = _model.manifest();
    for (Signature& signature : manifest.signatures) {
        if (signature.graph == _graph) {
            follow(signature.inputs, _base, _model, old.inputs, now.inputs);
            follow(signature.outputs, _base, _model, old.outputs, now.outputs);
        }
    }
    if (_graph == _model.mainGraph())
        orFail(tflite::describePorts(manifest, originsOf(_model, old.inputs, now.inputs, PortKind::Input),
                                     originsOf(_model, old.outputs, now.outputs, PortKind::Output)));
    change(std::move(manifest));
}

void Editor::inferTypesOf(NodeId id) {
    if (!isAffected(_base, _model, id))
        return;
    for (const auto& [result, value] : inferredAgain(_base, _model, id))
        if (!_declared.contains(result))
            change(result, [&inferred = value](Value& declared) { declared = inferred; });
    change(id, [&](Node& node) { raiseVersion(_model, node); });
}

void Editor::inferTypes() {
    const std::vector<NodeId> order = schedule(_model, _graph);
    if (order.size() < _model.nodesOf(_graph).size())
        fail("the operators would form a cycle, or one with an effect would have to run before its turn");
    for (const NodeId id : order)
        inferTypesOf(id);
}

void Editor::removeIfUnused(ValueId id) {
    const Overlay view(_model);
    Effects effects(view);
    for (std::vector<ValueId> candidates{id}; !candidates.empty();) {
        const NodeId producer = candidates.back() ? _model.producer(candidates.back()) : NodeId();
        candidates.pop_back();
        if (!producer || effects.in(_model[producer]) ||
            std::ranges::any_of(_model[producer].results, [&](ValueId result) { return _model.needs(result) > 0; }))
            continue;
        std::ranges::copy(_model[producer].operands, std::back_inserter(candidates));
        remove(producer);
    }
}

/// Graphs and tensors that were needed before the edit, or are new, and now are not.
void Editor::removeOrphans() {
    const std::set<GraphId> entries = entriesOf(_model);
    for (std::size_t known = 0; std::exchange(known, _patches.size()) != _patches.size();) {
        for (const GraphId graph : _model.graphs()) {
            const bool isAbandoned =
                _base.find(graph) && _base.isCalled(graph) && !_model.isCalled(graph) && !entries.contains(graph);
            for (const NodeId id : isAbandoned ? _model.nodesOf(graph) : std::set<NodeId>())
                remove(id);
            if (isAbandoned)
                set(graph, nullptr);
            for (const ValueId id : std::set(_model.valuesOf(graph)))
                if (const bool wasLoose = _base.find(id) && _base.needs(id) == 0 && !_base.producer(id);
                    isAbandoned || (_model.needs(id) == 0 && !_model.producer(id) && !wasLoose))
                    set(id, nullptr);
        }
    }
}

/// A model that could be saved in its own dialect should stay one.
void Editor::respellNewNodes() {
    const Node* leader = leadingNodeOf(_base, _graph);
    if (!leader || !needsLowering(leader->op))
        return;
    const Dialect& dialect = dialectOf(*leader);
    for (const NodeId id : std::set(_model.nodesOf(_graph))) {
        if (_base.find(id))
            continue;
        Node node = _model[id];
        if (const auto respelling =
                capture([&] { return dialect.respell(Operation(_model, node)); }).value_or(std::nullopt)) {
            node.op = respelling->op;
            node.attributes = respelling->attributes;
            node.operands.resize(respelling->operandCount);
            node.version.reset();
        }
        if (&dialectOf(node) != &dialect)
            continue;
        node.version = node.version ? node.version : leader->version;
        for (const Slot slot : IdRange<Slot>{node.operands.size()})
            if (info(node.op).holdsGeometry(slot))
                node.operands[slot] = withElement(node.operands[slot], dialect.indexElement());
        set(id, share(std::move(node)));
    }
}

/// Only a constant of i32 is converted.
ValueId Editor::withElement(ValueId id, ElementType element) {
    if (!id || !_model[id].isPlainConstant() || _model[id].type.element != ElementType::Int32 ||
        element == ElementType::Int32)
        return id;
    Value converted = _model[id];
    const Tensor narrow = tensorOf(converted);
    std::string data;
    for (const std::int64_t number : narrow.as<std::int32_t>())
        appendNumber(data, element, number);
    converted.type.element = element;
    converted.data = Bytes::from(std::move(data));
    return add(std::move(converted));
}

Edit Editor::finish(EditKind kind, std::string subject) {
    if (_base.find(_graph))
        respellNewNodes();
    inferTypes();
    removeOrphans();
    std::vector<const Patch*> patches(_patches.size());
    std::ranges::transform(_patches, patches.begin(), [](const Patch& patch) { return &patch; });
    Patch whole = composePatches(patches);
    if (whole.empty())
        failAs(ErrorKind::NothingToChange, "that is as it is already");
    _model.revert(whole);
    orFail(applyChecked(_model, whole));
    return {kind, _graph, std::move(subject), std::move(whole)};
}

Result<Edit> make(const Model& model, GraphId graph, EditKind kind, std::string subject,
                  const std::function<void(Editor&)>& work) {
    return capture([&] {
        Editor editor(model, graph);
        work(editor);
        return editor.finish(kind, std::move(subject));
    });
}

std::string mention(const Model& model, NodeId node) {
    return fmt::format("the {} {}", titleOf(model[node]), inQuotes(shortenText(nameOf(model, model[node]), 40)));
}

std::string subjectOf(const Model& model, const std::set<NodeId>& nodes) {
    return nodes.size() == 1 ? nameOf(model, model[*nodes.begin()]) : formatCount(nodes.size(), "operator");
}

} // namespace gs::edit
