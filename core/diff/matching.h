#pragma once

#include "core/ir/model.h"

#include <map>
#include <unordered_map>

namespace gs::diff {

/// Which things of a second model stand for which of a first. Each map goes from the second's ids to the first's.
struct Matching {
    std::map<GraphId, GraphId> graphs;
    std::unordered_map<NodeId, NodeId> nodes;
    /// Inputs, and the results of matched nodes.
    std::unordered_map<ValueId, ValueId> values;
};

/// By structure and weights first, and by names only where those do not decide.
Matching match(const Model& first, const Model& second);

/// For each port of `second`, the position of its counterpart in `first`: the one of its name, or the next left over.
std::vector<std::optional<std::size_t>> pairPorts(const Model& first, std::span<const ValueId> firstPorts,
                                                  const Model& second, std::span<const ValueId> secondPorts);

/// Of a constant's type and elements.
std::uint64_t contentHash(const Value& value);
/// Without what a file stores behind the last element.
std::string_view elementsOf(const Value& constant);

} // namespace gs::diff
