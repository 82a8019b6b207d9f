#include "core/ir/model.h"

#include <algorithm>
#include <utility>

namespace gs {
namespace {

constexpr std::hash<std::string_view> hashOf;

template <class Slots, class T>
const Shared<T>& entityIn(const Slots& slots, Id<T> id) {
    static const Shared<T> none;
    return id.index() < slots.size() ? slots[id.index()].entity : none;
}

template <class Slots, class T>
void makeRoom(Slots& slots, const std::vector<Change<T>>& changes) {
    std::size_t size = slots.size();
    for (const Change<T>& change : changes)
        size = std::max(size, change.id.index() + 1);
    slots.resize(size);
}

template <class T, class Slots>
bool sameEntities(const Slots& a, const Slots& b) {
    for (std::size_t index = 0; index < std::max(a.size(), b.size()); ++index) {
        const Shared<T>& x = entityIn(a, Id<T>(index));
        const Shared<T>& y = entityIn(b, Id<T>(index));
        if (x != y && (!x || !y || *x != *y))
            return false;
    }
    return true;
}

} // namespace

const Shared<Node>& Model::find(NodeId id) const {
    return entityIn(_nodes, id);
}

const Shared<Value>& Model::find(ValueId id) const {
    return entityIn(_values, id);
}

const Shared<Graph>& Model::find(GraphId id) const {
    return entityIn(_graphs, id);
}

GraphId Model::mainGraph() const {
    const auto first = std::ranges::find_if(_graphs, [](const GraphSlot& slot) { return slot.entity != nullptr; });
    return GraphId(static_cast<std::size_t>(first - _graphs.begin()));
}

std::vector<GraphId> Model::graphs() const {
    std::vector<GraphId> ids;
    for (std::size_t index = 0; index < _graphs.size(); ++index)
        if (_graphs[index].entity)
            ids.emplace_back(index);
    return ids;
}

int Model::needs(ValueId id) const {
    const ValueSlot& slot = _values[id.index()];
    return static_cast<int>(slot.uses.size()) + slot.ports + slot.mentions;
}

ValueId Model::findValue(std::string_view name) const {
    const std::size_t hash = hashOf(name);
    for (auto entry = _names.lower_bound({hash, ValueId(0)}); entry != _names.end() && entry->first == hash; ++entry)
        if ((*this)[entry->second].name == name)
            return entry->second;
    return {};
}

bool Model::operator==(const Model& other) const {
    return sameEntities<Node>(_nodes, other._nodes) && sameEntities<Value>(_values, other._values) &&
           sameEntities<Graph>(_graphs, other._graphs) && *_manifest == *other._manifest;
}

void Model::move(const Patch& patch, Side from, Side to) {
    makeRoom(_nodes, patch.nodes);
    makeRoom(_values, patch.values);
    makeRoom(_graphs, patch.graphs);

    // All nodes leave before any arrives, since a value may pass from one producer to another.
    for (const auto& change : patch.nodes)
        if (on(from, change))
            unlink(change.id);
    for (const auto& change : patch.values) {
        if (const auto& old = on(from, change)) {
            count(change.id, *old, -1);
            _graphs[old->graph.index()].values.erase(change.id);
        }
        const Shared<Value>& value = on(to, change);
        _values[change.id.index()].entity = value;
        if (value) {
            count(change.id, *value, +1);
            auto& values = _graphs[value->graph.index()].values;
            values.insert(values.end(), change.id);
        }
    }
    for (const auto& change : patch.graphs) {
        if (const auto& old = on(from, change))
            count(*old, -1);
        const Shared<Graph>& graph = on(to, change);
        _graphs[change.id.index()].entity = graph;
        if (graph)
            count(*graph, +1);
    }
    if (patch.manifest) {
        count(*_manifest, -1);
        _manifest = on(to, *patch.manifest);
        count(*_manifest, +1);
    }
    for (const auto& change : patch.nodes)
        if (const auto& node = on(to, change))
            link(change.id, node);
}

void Model::link(NodeId id, const Shared<Node>& node) {
    NodeSlot& slot = _nodes[id.index()];
    slot.entity = node;
    slot.usePositions.assign(node->operands.size(), 0);
    for (std::uint32_t operand = 0; operand < node->operands.size(); ++operand) {
        if (const ValueId value = node->operands[operand]) {
            auto& uses = _values[value.index()].uses;
            slot.usePositions[operand] = static_cast<std::uint32_t>(uses.size());
            uses.push_back({id, operand});
        }
    }
    for (const ValueId result : node->results)
        _values[result.index()].producer = id;
    auto& nodes = _graphs[node->graph.index()].nodes;
    nodes.insert(nodes.end(), id);
    count(*node, +1);
    ++_nodeCount;
}

void Model::unlink(NodeId id) {
    NodeSlot& slot = _nodes[id.index()];
    const Shared<Node> node = std::exchange(slot.entity, nullptr);
    for (std::size_t operand = 0; operand < node->operands.size(); ++operand) {
        if (const ValueId value = node->operands[operand]) {
            auto& uses = _values[value.index()].uses;
            const std::uint32_t position = slot.usePositions[operand];
            const Use last = uses.back();
            uses[position] = last;
            _nodes[last.node.index()].usePositions[last.operand] = position;
            uses.pop_back();
        }
    }
    for (const ValueId result : node->results)
        _values[result.index()].producer = {};
    _graphs[node->graph.index()].nodes.erase(id);
    count(*node, -1);
    --_nodeCount;
}

void Model::count(const Node& node, int delta) {
    for (const ValueId intermediate : node.intermediates)
        _values[intermediate.index()].mentions += delta;
    countMentions(node.attributes, delta);
    countMentions(node.details, delta);
}

void Model::count(ValueId id, const Value& value, int delta) {
    countMentions(value.quantization.more, delta);
    countMentions(value.details, delta);
    if (delta > 0)
        _names.emplace(hashOf(value.name), id);
    else
        _names.erase({hashOf(value.name), id});
}

void Model::count(const Graph& graph, int delta) {
    for (const auto* side : {&graph.inputs, &graph.outputs})
        for (const ValueId port : *side)
            _values[port.index()].ports += delta;
}

void Model::count(const Manifest& manifest, int delta) {
    for (const Signature& signature : manifest.signatures)
        for (const auto* side : {&signature.inputs, &signature.outputs})
            for (const Signature::Port& port : *side)
                _values[port.value.index()].ports += delta;
}

void Model::countMentions(const Record& record, int delta) {
    record.forEachLeaf([&](const Attribute& leaf) {
        if (const auto* value = leaf.as<ValueId>())
            _values[value->index()].mentions += delta;
        else if (const auto* graph = leaf.as<GraphId>())
            _graphs[graph->index()].callers += delta;
    });
}

Patch patchThatMakes(const Model& model) {
    Patch patch{.manifest = {{{}, share(Manifest{}), share(model.manifest())}}};
    for (const GraphId graph : model.graphs()) {
        patch.graphs.push_back({graph, nullptr, model.find(graph)});
        for (const NodeId id : model.nodesOf(graph))
            patch.nodes.push_back({id, nullptr, model.find(id)});
        for (const ValueId id : model.valuesOf(graph))
            patch.values.push_back({id, nullptr, model.find(id)});
    }
    return patch;
}

std::vector<GraphId> calledGraphs(const Node& node) {
    std::vector<GraphId> called;
    for (const Record* record : {&node.attributes, &node.details})
        record->forEachLeaf([&](const Attribute& leaf) {
            if (const auto* graph = leaf.as<GraphId>())
                called.push_back(*graph);
        });
    return called;
}

std::vector<ValueId> orderedValues(const Model& model, GraphId graph) {
    std::vector<ValueId> values(model.valuesOf(graph).begin(), model.valuesOf(graph).end());
    std::ranges::stable_sort(values, {}, [&](ValueId id) { return model[id].order; });
    return values;
}

} // namespace gs
