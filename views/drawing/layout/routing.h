#pragma once

#include "views/drawing/layout/gaps.h"

namespace gs::views {

struct Routing {
    Gaps gaps;
    /// The crossings are listed link by link, each from the top.
    std::vector<Crossing> crossings;
};

/// `route` gives every box its place and every link its track. Links run straight through rows, and change their x in
/// the gaps between them, where no box is.
Routing route(Diagram& diagram, const Layering& layering, const Placement& placement);

} // namespace gs::views
