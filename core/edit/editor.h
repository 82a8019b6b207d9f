#pragma once

#include "core/edit/edits.h"

#include <algorithm>

namespace gs::edit {

/// An Editor is a copy of a model on which an edit is made bit by bit. Its indexes stay up to date. Refusals are thrown
/// as Failure.
class Editor {
public:
    Editor(const Model& model, GraphId graph) : _base(model), _model(model), _graph(graph) {}

    const Model& base() const { return _base; }
    const Model& model() const { return _model; }
    GraphId graph() const { return _graph; }

    template <class T, class Alter>
    void change(Id<T> id, Alter alter) {
        T entity = _model[id];
        alter(entity);
        if (entity != _model[id])
            set(id, share(std::move(entity)));
    }
    void change(Manifest manifest);
    NodeId add(Node node);
    /// The value gets a name that is free.
    ValueId add(Value value);
    GraphId add(Graph graph);
    void remove(NodeId id) { set(id, nullptr); }
    /// The graph must be empty.
    void remove(GraphId id) { set(id, nullptr); }
    /// This takes all ports, nodes and tensors out of the graph.
    void clear(GraphId graph);

    ValueId at(Socket socket) const;
    void connect(Socket socket, ValueId source);
    /// All operands that read `old` will read `replacement`.
    void replaceUses(ValueId old, ValueId replacement);
    /// The producer will write a new tensor like this one instead. The result is that new tensor.
    ValueId detachFromProducer(ValueId id);
    void setPorts(std::vector<ValueId> inputs, std::vector<ValueId> outputs);

    /// The user has given the tensor's type, so it is not inferred again.
    void declare(ValueId id) { _declared.insert(id); }
    /// This infers the node's results again, if the edit has affected it.
    void inferTypesOf(NodeId id);
    /// This removes what only served to compute the tensor, if nothing needs that any more.
    void removeIfUnused(ValueId id);

    Edit finish(EditKind kind, std::string subject);

private:
    void set(NodeId id, Shared<Node> node);
    void set(ValueId id, Shared<Value> value);
    void set(GraphId id, Shared<Graph> graph);
    void apply(Patch patch);
    void inferTypes();
    void respellNewNodes();
    ValueId withElement(ValueId id, ElementType element);
    void removeOrphans();
    void followPorts(const Graph& old);

    const Model& _base;
    Model _model;
    GraphId _graph;
    std::vector<Patch> _patches;
    std::set<ValueId> _declared;
};

/// This runs `work` on a new editor.
Result<Edit> make(const Model& model, GraphId graph, EditKind kind, std::string subject,
                  const std::function<void(Editor&)>& work);

/// The result names the node in a refusal, as in "the Conv2D “stem”".
std::string mention(const Model& model, NodeId node);
/// The subject is the name of a single node, or the count of many.
std::string subjectOf(const Model& model, const std::set<NodeId>& nodes);

template <class T>
bool has(const std::vector<T>& items, const T& item) {
    return std::ranges::find(items, item) != items.end();
}

} // namespace gs::edit
