#pragma once

#include "core/ir/model.h"

#include <map>
#include <unordered_map>

namespace gs::diff {

/// A Matching says which things of a second model stand for which of a first. Each map goes from the second model's ids
/// to those of the first.
struct Matching {
    std::map<GraphId, GraphId> graphs;
    std::unordered_map<NodeId, NodeId> nodes;
    /// This map covers the inputs, and the results of matched nodes.
    std::unordered_map<ValueId, ValueId> values;
};

/// `match` goes by structure and weights first, and by names only where those do not decide.
Matching match(const Model& first, const Model& second);

/// For each port of `second`, the result has the position of its counterpart in `first`. That is the port of the same
/// name, or else the next one that is left over.
std::vector<std::optional<std::size_t>> pairPorts(const Model& first, std::span<const ValueId> firstPorts,
                                                  const Model& second, std::span<const ValueId> secondPorts);

} // namespace gs::diff
