#pragma once

#include "core/ir/model.h"

#include <array>
#include <map>
#include <unordered_map>

namespace gs::diff {

using Hash = std::uint64_t;

/// The hash covers a constant's type and elements.
Hash contentHash(const Value& value);
/// The result leaves out whatever a file stores behind the last element.
std::string_view elementsOf(const Value& constant);

/// These are the ways for two nodes to be alike, from the strictest to the loosest.
enum class Likeness : std::uint8_t {
    /// The same computation, all the way from the inputs.
    Ancestry,
    /// The same operator, attributes, types and constants.
    Weights,
    /// The same role, and weights that stand for about the same real numbers.
    Twin,
    Name,
    /// The same operator, attributes, shapes, axes and bounds, in any element types.
    Role,
    /// The same operator, with results and constants of the same types.
    Shapes,
    Operator,
};

/// A HashedGraph is one of two graphs to match. Each of its nodes has a key for each Likeness, and is free until it is
/// matched.
class HashedGraph {
public:
    /// The readers of a value are grouped by their key and operand position. Each group is in running order.
    using Readers = std::map<std::pair<Hash, std::size_t>, std::vector<NodeId>>;

    /// `sources` has a hash for each input.
    HashedGraph(const Model& whole, GraphId id, std::unordered_map<ValueId, Hash> sources);

    Hash key(NodeId id, Likeness likeness) const { return _nodes.at(id).keys[static_cast<std::size_t>(likeness)]; }
    bool isFree(NodeId id) const { return id && !_nodes.at(id).isMatched; }
    void markMatched(NodeId id) { _nodes.at(id).isMatched = true; }

    /// These two look through conversions of precision that are free, since the other graph may have none.
    NodeId producerBehindConversions(ValueId value) const;
    Readers freeReadersOf(ValueId value, Likeness likeness) const;

    /// The result has a few of the real numbers in the node's weights, from places that depend on the shapes alone.
    const std::vector<float>& sampleWeightsOf(NodeId id);

    const Model& model;
    const Graph& graph;
    const std::vector<NodeId> order;

private:
    struct Entry {
        std::array<Hash, 7> keys;
        std::size_t position;
        bool isMatched = false;
        std::optional<std::vector<float>> weights;
    };

    std::unordered_map<NodeId, Entry> _nodes;
};

} // namespace gs::diff
