#pragma once

#include "views/drawing/layout/gaps.h"
#include "views/drawing/layout/scopes.h"

namespace gs::views {

struct Routing {
    Gaps gaps;
    /// The crossings are listed link by link, each from the top.
    std::vector<Crossing> crossings;
};

/// `route` gives every box and every scope box its place, and every link its track. Links run straight through rows,
/// and change their x in the gaps between them, where no box is.
Routing route(Diagram& diagram, const Layering& layering, const Placement& placement, std::span<const Fence> fences);

} // namespace gs::views
