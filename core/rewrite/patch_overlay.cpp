#include "core/rewrite/patch_overlay.h"

#include "core/base/words.h"
#include "core/ops/effects.h"
#include "core/ops/inference.h"

#include <algorithm>

namespace gs {

PatchOverlay::PatchOverlay(const Model& model, GraphId graph)
    : _view(model), _footprint{.graph = graph}, _nextNode(model.nextNodeId().index()),
      _nextValue(model.nextValueId().index()), _nextGraph(model.nextGraphId().index()) {}

NodeId PatchOverlay::producer(ValueId id) const {
    if (const auto changed = _producers.find(id); changed != _producers.end())
        return changed->second;
    return model().find(id) ? model().producer(id) : NodeId();
}

std::vector<NodeId> PatchOverlay::users(ValueId id) const {
    std::vector<NodeId> nodes;
    if (model().find(id))
        for (const Use& use : model().uses(id))
            nodes.push_back(use.node);
    for (auto [user, end] = _users.equal_range(id); user != end; ++user)
        nodes.push_back(user->second);
    std::erase_if(nodes, [&](NodeId node) { return !_view.find(node); });
    return nodes;
}

bool PatchOverlay::isPinned(ValueId id) const {
    return _newPorts.contains(id) || (model().find(id) && model().isPinned(id));
}

ValueId PatchOverlay::findValue(const std::string& name) const {
    const auto added = _names.find(name);
    return added != _names.end() ? added->second : model().findValue(name);
}

void PatchOverlay::relyOn(NodeId id) {
    if (!model().find(id) || !_footprint.relied.insert(id).second)
        return;
    if (const auto problem = diagnose(model(), model()[id]))
        fail("the {} {} is malformed: {}", titleOf(model()[id]), inQuotes(nameOf(model(), model()[id])), *problem);
}

ValueId PatchOverlay::add(Value value) {
    const ValueId id(_nextValue++);
    _names.emplace(value.name, id);
    countMentions(value.quantization.more, +1);
    _view.set(id, share(std::move(value)));
    _maybeUnused.push_back(id);
    return id;
}

void PatchOverlay::change(ValueId id, Value value) {
    _view.set(id, share(std::move(value)));
    _maybeUnused.push_back(id);
}

NodeId PatchOverlay::add(Node node) {
    const NodeId id(_nextNode++);
    change(id, share(std::move(node)));
    return id;
}

void PatchOverlay::change(NodeId id, Shared<Node> node) {
    if (const Shared<Node> old = _view.find(id)) {
        count(*old, -1);
        for (const ValueId result : old->results) {
            if (producer(result) == id)
                _producers[result] = {};
            _maybeUnused.push_back(result);
        }
    }
    if (node) {
        count(*node, +1);
        for (const ValueId operand : node->operands)
            _users.emplace(operand, id);
        for (const ValueId result : node->results)
            _producers[result] = id;
    }
    _view.set(id, std::move(node));
}

GraphId PatchOverlay::addGraph(Graph graph) {
    const GraphId id(_nextGraph++);
    _graphs[id] = share(std::move(graph));
    return id;
}

void PatchOverlay::change(GraphId id, Graph graph) {
    for (const auto* ports : {&graph.inputs, &graph.outputs})
        _newPorts.insert(ports->begin(), ports->end());
    _graphs[id] = share(std::move(graph));
}

const Graph& PatchOverlay::graph(GraphId id) const {
    const auto changed = _graphs.find(id);
    return changed != _graphs.end() ? *changed->second : model()[id];
}

int PatchOverlay::needs(ValueId id) const {
    const auto delta = _needs.find(id);
    return (model().find(id) ? model().needs(id) : 0) + (delta != _needs.end() ? delta->second : 0) +
           (_newPorts.contains(id) ? 1 : 0);
}

void PatchOverlay::count(const Node& node, int delta) {
    for (const auto* values : {&node.operands, &node.intermediates}) {
        for (const ValueId id : *values) {
            if (id)
                _needs[id] += delta;
            if (id && delta < 0)
                _maybeUnused.push_back(id);
        }
    }
    countMentions(node.attributes, delta);
    countMentions(node.details, delta);
}

void PatchOverlay::countMentions(const Record& record, int delta) {
    record.forEachLeaf([&](const Attribute& leaf) {
        if (const auto* value = leaf.as<ValueId>()) {
            _needs[*value] += delta;
            _maybeUnused.push_back(*value);
        } else if (const auto* graph = leaf.as<GraphId>()) {
            _callers[*graph] += delta;
        }
    });
}

void PatchOverlay::sweep(ValueId id, Effects& effects) {
    const Shared<Value> value = _view.find(id);
    if (!value)
        return;
    const NodeId source = producer(id);
    if (needs(id) > 0) {
        if (!source && !value->data && !value->isVariable && model().find(id) && model().producer(id))
            raiseDefect("{} would be left without a producer", inQuotes(value->name));
    } else if (!source) {
        _view.set(id, nullptr);
        countMentions(value->quantization.more, -1);
    } else if (std::ranges::all_of(_view[source].results, [&](ValueId result) { return needs(result) == 0; }) &&
               !effects.in(_view[source])) {
        change(source, nullptr);
    }
}

void PatchOverlay::removeGraph(GraphId id) {
    _graphs[id] = nullptr;
    for (const NodeId node : model().nodesOf(id))
        change(node, nullptr);
    for (const ValueId value : model().valuesOf(id))
        _view.set(value, nullptr);
}

void PatchOverlay::sweep() {
    Effects effects(_view);
    const auto isAbandoned = [&](const std::pair<const GraphId, int>& entry) {
        const GraphId id = entry.first;
        return entry.second < 0 && model().callers(id) + entry.second == 0 && !_graphs.contains(id) &&
               id.index() != 0 && std::ranges::none_of(manifest().signatures, [&](const Signature& signature) {
                   return signature.graph == id;
               });
    };
    for (;;) {
        while (!_maybeUnused.empty()) {
            const ValueId id = _maybeUnused.back();
            _maybeUnused.pop_back();
            sweep(id, effects);
        }
        const auto abandoned = std::ranges::find_if(_callers, isAbandoned);
        if (abandoned == _callers.end())
            return;
        removeGraph(abandoned->first);
    }
}

void PatchOverlay::passOnInheritance() {
    for (const auto& [heir, old] : _nodeHeirs) {
        if (_view.find(heir) && !_view.find(old)) {
            _view.set(old, _view.find(heir));
            _view.set(heir, nullptr);
            _footprint.bystanders.erase(old);
        }
    }
    std::set<ValueId> given;
    for (const auto& [heir, old] : _valueHeirs) {
        if (_view.find(heir) && !_view.find(old) && model().find(old) && given.insert(old).second) {
            Value renamed = _view[heir];
            renamed.name = model()[old].name;
            renamed.order = model()[old].order;
            _view.set(heir, share(std::move(renamed)));
        }
    }
}

/// New and rewritten nodes come from all the operators that the patch rewrites.
std::set<std::int64_t> PatchOverlay::collectOrigins() const {
    std::set<std::int64_t> origins;
    for (const auto& entry : _view.exchangedNodes()) {
        const Shared<Node>& old = model().find(entry.first);
        if (old && old->graph == _footprint.graph && !_footprint.bystanders.contains(entry.first))
            origins.insert(old->origins.begin(), old->origins.end());
    }
    return origins;
}

Patch PatchOverlay::take() {
    sweep();
    passOnInheritance();
    std::erase_if(_footprint.bystanders, [&](NodeId id) { return !_view.find(id); });
    const std::set<std::int64_t> origins = collectOrigins();

    Patch patch;
    for (auto [id, node] : _view.exchangedNodes()) {
        if (!origins.empty() && node && node->graph == _footprint.graph && !_footprint.bystanders.contains(id)) {
            Node traced = *node;
            traced.origins.assign(origins.begin(), origins.end());
            node = share(std::move(traced));
        }
        if (node != model().find(id))
            patch.nodes.push_back({id, model().find(id), node});
    }
    for (const auto& [id, value] : _view.exchangedValues())
        if (value != model().find(id))
            patch.values.push_back({id, model().find(id), value});
    for (const auto& [id, graph] : _graphs)
        patch.graphs.push_back({id, model().find(id), graph});
    if (_manifest)
        patch.manifest = {{}, share(model().manifest()), _manifest};
    return patch;
}

} // namespace gs
