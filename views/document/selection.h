#pragma once

#include "core/debugger/folding.h"
#include "core/edit/edits.h"

#include <set>

namespace gs::views {

/// A node, a tensor, a pass or a folded block.
struct Selection {
    NodeId node;
    ValueId tensor;
    /// Of the change that is shown.
    Side side = Side::After;
    /// Its place in the pipeline.
    std::optional<std::size_t> pass;
    BlockKey block;
    /// Further nodes, beside `node`.
    std::set<NodeId> others;
    /// Of a tensor that was picked by one of its edges: where that ends.
    std::optional<edit::Socket> reader;

    explicit operator bool() const { return node || tensor || pass || block; }
    bool operator==(const Selection&) const = default;
};

inline Selection selectionOf(std::set<NodeId> nodes) {
    const NodeId first = nodes.empty() ? NodeId() : nodes.extract(nodes.begin()).value();
    return {.node = first, .others = std::move(nodes)};
}

} // namespace gs::views
