#pragma once

#include "core/ops/effects.h"
#include "core/verify/step_check.h"

namespace gs {

/// A PatchOverlay holds changes over a model, until they are taken as a patch. It knows structure, and nothing of
/// operators.
class PatchOverlay {
public:
    PatchOverlay(const Model& model, GraphId graph);

    const Model& model() const { return _view.model(); }
    const Overlay& view() const { return _view; }
    Footprint& footprint() { return _footprint; }

    NodeId producer(ValueId id) const;
    /// The list may have nodes that no longer read the value.
    std::vector<NodeId> users(ValueId id) const;
    bool isPinned(ValueId id) const;
    ValueId findValue(const std::string& name) const;
    /// This fails if the node is malformed.
    void relyOn(NodeId id);

    ValueId add(Value value);
    void change(ValueId id, Value value);
    NodeId add(Node node);
    /// A null node removes the one that is there.
    void change(NodeId id, Shared<Node> node);
    GraphId addGraph(Graph graph);
    void change(GraphId id, Graph graph);
    const Graph& graph(GraphId id) const;
    void change(Manifest manifest) { _manifest = share(std::move(manifest)); }
    const Manifest& manifest() const { return _manifest ? *_manifest : model().manifest(); }

    /// If the old one goes, the new node takes its id, and so shows as a change to it.
    void succeeds(NodeId heir, NodeId old) { _nodeHeirs.emplace_back(heir, old); }
    /// If the old one goes, the new value takes its name.
    void succeeds(ValueId heir, ValueId old) { _valueHeirs.emplace_back(heir, old); }

    /// This removes all that the changes leave without a use, and gives them as a patch.
    Patch take();

private:
    int needs(ValueId id) const;
    void count(const Node& node, int delta);
    void countMentions(const Record& record, int delta);
    void sweep();
    void sweep(ValueId id, Effects& effects);
    void removeGraph(GraphId id);
    void passOnInheritance();
    std::set<std::int64_t> collectOrigins() const;

    Overlay _view;
    Footprint _footprint;
    std::map<GraphId, Shared<Graph>> _graphs;
    Shared<Manifest> _manifest;
    std::size_t _nextNode;
    std::size_t _nextValue;
    std::size_t _nextGraph;

    std::unordered_map<ValueId, NodeId> _producers;
    std::unordered_multimap<ValueId, NodeId> _users;
    std::unordered_map<ValueId, int> _needs;
    std::map<GraphId, int> _callers;
    std::set<ValueId> _newPorts;
    std::unordered_map<std::string, ValueId> _names;
    std::vector<ValueId> _maybeUnused;
    std::vector<std::pair<NodeId, NodeId>> _nodeHeirs;
    std::vector<std::pair<ValueId, ValueId>> _valueHeirs;
};

} // namespace gs
