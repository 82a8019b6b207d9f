#include "core/ops/cone.h"

#include "core/ops/effects.h"

#include <algorithm>

namespace gs {
namespace {

class Cone {
public:
    Cone(const Model& model, std::span<const ValueId> inputs)
        : _model(model), _view(model), _given(inputs.begin(), inputs.end()) {}

    void add(std::span<const ValueId> values) {
        for (std::vector<ValueId> stack(values.begin(), values.end()); !stack.empty();) {
            const ValueId id = stack.back();
            stack.pop_back();
            if (const NodeId source = _model.find(id) && !_given.contains(id) ? _model.producer(id) : NodeId();
                source && take(source))
                stack.insert(stack.end(), _model[source].operands.begin(), _model[source].operands.end());
        }
    }

    void addUpkeep(GraphId graph) {
        std::vector<NodeId> candidates;
        std::ranges::copy_if(_model.nodesOf(graph), std::back_inserter(candidates),
                             [&](NodeId id) { return _effects.in(_model[id]); });
        for (auto known = _nodes.max_size(); std::exchange(known, _nodes.size()) != _nodes.size();)
            for (const NodeId id : candidates)
                if (!_nodes.contains(id) && isUpkeep(_model[id]) && take(id))
                    add(_model[id].operands);
    }

    std::set<NodeId> nodes() && { return std::move(_nodes); }

private:
    /// Two handles with the same attributes stand for one resource.
    using Resource = Record;

    std::optional<Resource> resourceOf(const Node& node) const {
        for (const ValueId id : node.operands)
            if (id && _model[id].type.element == ElementType::Resource)
                return _model.producer(id) ? _model[_model.producer(id)].attributes : Resource();
        return std::nullopt;
    }

    bool take(NodeId id) {
        if (!_nodes.insert(id).second)
            return false;
        if (const auto resource = resourceOf(_model[id]))
            _resources.push_back(*resource);
        _hasEffectfulBody |= !calledGraphs(_model[id]).empty() && _effects.in(_model[id]);
        return true;
    }

    /// Whether other graphs may read what this one assigns.
    bool isShared(GraphId graph) const { return _model.isCalled(graph) || entriesOf(_model).size() > 1; }

    bool isUpkeep(const Node& node) const {
        if (!calledGraphs(node).empty())
            return !_resources.empty() || _hasEffectfulBody;
        if (!node.results.empty())
            return false;
        if (const auto resource = resourceOf(node))
            return _hasEffectfulBody || isShared(node.graph) || std::ranges::count(_resources, *resource) > 0;
        return std::ranges::all_of(node.operands, [&](ValueId id) {
            return !id || _given.contains(id) || _model[id].data || _nodes.contains(_model.producer(id));
        });
    }

    const Model& _model;
    Overlay _view;
    Effects _effects{_view};
    std::set<ValueId> _given;
    std::set<NodeId> _nodes;
    std::vector<Resource> _resources;
    bool _hasEffectfulBody = false;
};

} // namespace

std::set<GraphId> entriesOf(const Model& model) {
    std::set<GraphId> entries{model.mainGraph()};
    for (const Signature& signature : model.manifest().signatures)
        entries.insert(signature.graph);
    return entries;
}

std::set<NodeId> coneOf(const Model& model, GraphId graph, std::span<const ValueId> inputs,
                        std::span<const ValueId> outputs) {
    Cone cone(model, inputs);
    cone.add(outputs);
    cone.addUpkeep(graph);
    return std::move(cone).nodes();
}

std::set<NodeId> reachFrom(const Model& model, std::vector<NodeId> starts, Flow flow) {
    std::set<NodeId> reached;
    for (std::vector<NodeId> waiting = std::move(starts); !waiting.empty();) {
        const NodeId id = waiting.back();
        waiting.pop_back();
        if (!id || reached.contains(id))
            continue;
        reached.insert(id);
        if (flow == Flow::Upstream) {
            for (const ValueId operand : model[id].operands)
                waiting.push_back(operand ? model.producer(operand) : NodeId());
            continue;
        }
        for (const ValueId result : model[id].results)
            for (const Use& use : model.uses(result))
                waiting.push_back(use.node);
    }
    return reached;
}

} // namespace gs
