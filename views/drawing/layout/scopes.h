#pragma once

#include "views/drawing/layout/placement.h"

namespace gs::views {

/// A Fence is a scope box before the rows have their heights. It has only boxes of its own block inside.
struct Fence {
    BlockId block;
    Row first = 0;
    Row last = 0;
    Breadth breadth;
    /// Fences that begin or end in one row nest. These two count this one and those inside it that do.
    int depthAtTop = 1;
    int depthAtBottom = 1;
    QString label;
};

/// This puts fences around the boxes of each open block, the inner ones first, and widens the rows by them. A block
/// that others run through gets a fence for each part that is clear.
std::vector<Fence> placeFences(const Diagram& diagram, const Layering& layering, Placement& placement);

} // namespace gs::views
