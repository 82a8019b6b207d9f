#include "core/diff/bridge.h"

#include "core/diff/tensors.h"

#include <unordered_set>

namespace gs::diff {
namespace {

class BridgeBuilder {
public:
    BridgeBuilder(const Model& first, const Model& second, const Matching& matching)
        : _first(first), _second(second), _matching(matching) {}

    Bridge run() {
        for (std::size_t next = _first.nextGraphId().index(); const GraphId graph : _second.graphs())
            _graphs[graph] = _matching.graphs.contains(graph) ? _matching.graphs.at(graph) : GraphId(next++);
        for (const GraphId graph : _second.graphs()) {
            for (const NodeId id : _second.nodesOf(graph))
                carryOver(id);
            carryOver(graph);
        }
        Manifest manifest = _second.manifest();
        for (Signature& signature : manifest.signatures) {
            signature.graph = _graphs[signature.graph];
            for (auto* ports : {&signature.inputs, &signature.outputs})
                for (Signature::Port& port : *ports)
                    port.value = counterpartOf(port.value);
        }
        _bridge.patch.manifest = {{}, share(_first.manifest()), share(std::move(manifest))};
        removeTheRest();
        return std::move(_bridge);
    }

private:
    ValueId counterpartOf(ValueId id) {
        if (!id)
            return id;
        if (_values.contains(id))
            return _values[id];
        const auto matched = _matching.values.find(id);
        const ValueId place = matched != _matching.values.end() ? matched->second : ValueId(_nextValue++);
        _values[id] = place;
        _keptValues.insert(place);
        Value value = _second[id];
        value.graph = _graphs[value.graph];
        value.quantization.more = {};
        const Shared<Value>& old = _first.find(place);
        if (!old || !tensorChanges(_first, place, _second, id).empty() ||
            (_second.isPort(id) && !_second.isCalled(_second[id].graph) && old->name != value.name))
            _bridge.patch.values.push_back({place, old, share(std::move(value))});
        return place;
    }

    void carryOver(NodeId id) {
        const auto matched = _matching.nodes.find(id);
        const NodeId place = matched != _matching.nodes.end() ? matched->second : NodeId(_nextNode++);
        _bridge.nodes[id] = place;
        _keptNodes.insert(place);
        const Shared<Node>& old = _first.find(place);
        Node node = _second[id];
        node.graph = _graphs[node.graph];
        node.intermediates.clear();
        node.details = {};
        node.attributes.changeEachLeaf([&](Attribute& leaf) {
            if (auto* graph = leaf.as<GraphId>())
                *graph = _graphs[*graph];
        });
        for (std::size_t index = 0; ValueId & operand : node.operands) {
            const ValueId was = old && index < old->operands.size() ? old->operands[index] : ValueId();
            const bool isSameConstant = was && operand && !_first.producer(was) && !_second.producer(operand) &&
                                        !_first.isPort(was) && !_second.isPort(operand) &&
                                        tensorChanges(_first, was, _second, operand).empty();
            operand = isSameConstant ? was : counterpartOf(operand);
            _keptValues.insert(operand);
            ++index;
        }
        for (ValueId& result : node.results)
            result = counterpartOf(result);
        if (old && old->operands == node.operands && old->results == node.results && old->attributes == node.attributes)
            _keptValues.insert(old->intermediates.begin(), old->intermediates.end());
        else
            _bridge.patch.nodes.push_back({place, old, share(std::move(node))});
    }

    void carryOver(GraphId id) {
        Graph graph = _second[id];
        for (auto* ports : {&graph.inputs, &graph.outputs})
            for (ValueId& port : *ports)
                port = counterpartOf(port);
        const Shared<Graph>& old = _first.find(_graphs[id]);
        _keptGraphs.insert(_graphs[id]);
        if (!old || old->inputs != graph.inputs || old->outputs != graph.outputs)
            _bridge.patch.graphs.push_back({_graphs[id], old, share(std::move(graph))});
    }

    void removeTheRest() {
        for (const GraphId graph : _first.graphs()) {
            const bool isGone = !_keptGraphs.contains(graph);
            if (isGone)
                _bridge.patch.graphs.push_back({graph, _first.find(graph), nullptr});
            for (const NodeId id : _first.nodesOf(graph))
                if (!_keptNodes.contains(id))
                    _bridge.patch.nodes.push_back({id, _first.find(id), nullptr});
            // A tensor that no operator has, such as another one's scales, may still be mentioned.
            for (const ValueId id : _first.valuesOf(graph))
                if (!_keptValues.contains(id) && (isGone || _first.producer(id) || _first.isPort(id) ||
                                                  (!_first.isPinned(id) && !_first.uses(id).empty())))
                    _bridge.patch.values.push_back({id, _first.find(id), nullptr});
        }
    }

    const Model& _first;
    const Model& _second;
    const Matching& _matching;
    std::size_t _nextNode = _first.nextNodeId().index();
    std::size_t _nextValue = _first.nextValueId().index();
    std::map<GraphId, GraphId> _graphs;
    std::unordered_map<ValueId, ValueId> _values;
    std::set<GraphId> _keptGraphs;
    std::unordered_set<NodeId> _keptNodes;
    std::unordered_set<ValueId> _keptValues;
    Bridge _bridge;
};

} // namespace

Bridge bridge(const Model& first, const Model& second, const Matching& matching) {
    return BridgeBuilder(first, second, matching).run();
}

} // namespace gs::diff
