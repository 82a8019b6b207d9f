#pragma once

#include "core/ir/patch.h"
#include "views/layout/folding.h"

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

    explicit operator bool() const { return node || tensor || pass || block; }
    bool operator==(const Selection&) const = default;
};

} // namespace gs::views
