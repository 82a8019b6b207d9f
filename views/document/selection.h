#pragma once

#include "core/debugger/folding.h"
#include "core/edit/edits.h"
#include "core/ops/cone.h"

#include <set>

namespace gs::views {

/// A Selection is a node, a tensor, a pass or a folded block.
struct Selection {
    NodeId node;
    ValueId tensor;
    /// This is the side of the shown change on which the selection lies.
    Side side = Side::After;
    /// This is the pass's position in the pipeline.
    std::optional<std::size_t> pass;
    BlockKey block;
    /// These nodes are selected as well as `node`.
    std::set<NodeId> others;
    /// If a tensor was picked by one of its edges, this is where that edge ends.
    std::optional<edit::Socket> reader;
    /// If this is set, all that leads to the node or tensor is lit, or all that follows from it.
    std::optional<Flow> trace;

    explicit operator bool() const { return node || tensor || pass || block; }
    bool operator==(const Selection&) const = default;
};

inline Selection selectionOf(std::set<NodeId> nodes) {
    const NodeId first = nodes.empty() ? NodeId() : nodes.extract(nodes.begin()).value();
    return {.node = first, .others = std::move(nodes)};
}

} // namespace gs::views
