#pragma once

#include "core/ir/patch.h"

#include <set>
#include <span>
#include <unordered_map>

namespace gs {

/// A Use is a node's reading of a value.
struct Use {
    NodeId node;
    std::uint32_t operand = 0;
};

/// A Model holds graphs of nodes and values, with the indexes that rules need. Only patches change it. Entities are
/// shared and immutable, so a copy costs only the indexes.
class Model {
public:
    void apply(const Patch& patch) { move(patch, Side::Before, Side::After); }
    void revert(const Patch& patch) { move(patch, Side::After, Side::Before); }

    const Node& operator[](NodeId id) const { return *_nodes[id.index()].entity; }
    const Value& operator[](ValueId id) const { return *_values[id.index()].entity; }
    const Graph& operator[](GraphId id) const { return *_graphs[id.index()].entity; }
    const Manifest& manifest() const { return *_manifest; }

    /// `find` returns null for an id that is not in the model.
    const Shared<Node>& find(NodeId id) const;
    const Shared<Value>& find(ValueId id) const;
    const Shared<Graph>& find(GraphId id) const;

    /// The main graph comes first.
    std::vector<GraphId> graphs() const;
    GraphId mainGraph() const;
    const std::set<NodeId>& nodesOf(GraphId graph) const { return _graphs[graph.index()].nodes; }
    const std::set<ValueId>& valuesOf(GraphId graph) const { return _graphs[graph.index()].values; }
    std::size_t nodeCount() const { return _nodeCount; }

    NodeId producer(ValueId id) const { return _values[id.index()].producer; }
    /// The uses come in no particular order.
    std::span<const Use> uses(ValueId id) const { return _values[id.index()].uses; }
    /// A port is a value that a graph or a signature has as an input or an output.
    bool isPort(ValueId id) const { return _values[id.index()].ports > 0; }
    /// A value is pinned if it is needed other than as an operand: as a port, an intermediate or another's scales.
    bool isPinned(ValueId id) const { return isPort(id) || _values[id.index()].mentions > 0; }
    /// A graph is called if a node runs it, as a loop runs its body.
    bool isCalled(GraphId id) const { return _graphs[id.index()].callers > 0; }
    /// `needs` counts the operands, ports and mentions that keep the value in the model.
    int needs(ValueId id) const;
    int callers(GraphId id) const { return _graphs[id.index()].callers; }
    /// `findValue` returns the oldest value of that name, in any graph.
    ValueId findValue(std::string_view name) const;

    /// Ids from these on have never been in the model.
    NodeId nextNodeId() const { return NodeId(_nodes.size()); }
    ValueId nextValueId() const { return ValueId(_values.size()); }
    GraphId nextGraphId() const { return GraphId(_graphs.size()); }

    /// Two models are equal if they have the same entities under the same ids.
    bool operator==(const Model& other) const;

private:
    struct NodeSlot {
        Shared<Node> entity;
        /// This says where each operand stands in its value's use list, so that dropping it needs no search.
        std::vector<std::uint32_t> usePositions;
    };
    struct ValueSlot {
        Shared<Value> entity;
        NodeId producer;
        std::vector<Use> uses;
        int ports = 0;
        int mentions = 0;
    };
    struct GraphSlot {
        Shared<Graph> entity;
        std::set<NodeId> nodes;
        std::set<ValueId> values;
        int callers = 0;
    };

    void move(const Patch& patch, Side from, Side to);
    void link(NodeId id, const Shared<Node>& node);
    void unlink(NodeId id);
    void count(const Node& node, int delta);
    void count(ValueId id, const Value& value, int delta);
    void count(const Graph& graph, int delta);
    void count(const Manifest& manifest, int delta);
    void countMentions(const Record& record, int delta);

    std::vector<NodeSlot> _nodes;
    std::vector<ValueSlot> _values;
    std::vector<GraphSlot> _graphs;
    Shared<Manifest> _manifest = share(Manifest{});
    /// The values are sorted by the hashes of their names. A hash table would be slow to erase from where all names are
    /// alike.
    std::set<std::pair<std::size_t, ValueId>> _names;
    std::size_t _nodeCount = 0;
};

/// This patch turns an empty model into the given one, with the same ids.
Patch patchThatMakes(const Model& model);

/// `calledGraphs` lists the graphs that a node runs.
std::vector<GraphId> calledGraphs(const Node& node);

/// The graph's values come in the order of the file.
std::vector<ValueId> orderedValues(const Model& model, GraphId graph);

} // namespace gs
