#pragma once

#include "core/ir/model.h"

#include <map>

namespace gs {

/// An Overlay is a view of a model with some nodes and values exchanged. It shows the other side of a patch without
/// applying it.
class Overlay {
public:
    Overlay(const Model& model) : _model(&model) {}

    Overlay(const Model& model, const Patch& patch, Side side) : _model(&model) {
        for (const auto& change : patch.nodes)
            set(change.id, on(side, change));
        for (const auto& change : patch.values)
            set(change.id, on(side, change));
    }

    const Model& model() const { return *_model; }

    /// `find` returns null for an id that is not there.
    const Shared<Node>& find(NodeId id) const { return findIn(_nodes, id); }
    const Shared<Value>& find(ValueId id) const { return findIn(_values, id); }
    const Node& operator[](NodeId id) const { return *find(id); }
    const Value& operator[](ValueId id) const { return *find(id); }

    /// A null pointer removes the node or the value from the view.
    void set(NodeId id, Shared<Node> node) { _nodes[id] = std::move(node); }
    void set(ValueId id, Shared<Value> value) { _values[id] = std::move(value); }

    const std::map<NodeId, Shared<Node>>& exchangedNodes() const { return _nodes; }
    const std::map<ValueId, Shared<Value>>& exchangedValues() const { return _values; }

private:
    template <class T>
    const Shared<T>& findIn(const std::map<Id<T>, Shared<T>>& exchanged, Id<T> id) const {
        const auto found = exchanged.find(id);
        return found != exchanged.end() ? found->second : _model->find(id);
    }

    const Model* _model;
    std::map<NodeId, Shared<Node>> _nodes;
    std::map<ValueId, Shared<Value>> _values;
};

} // namespace gs
