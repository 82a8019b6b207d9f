#pragma once

#include "views/drawing/layout/placement.h"

namespace gs::views {

/// `placeLanes` gives each long link its lane, and each lane its place outside the rows that it passes. It returns, for
/// each row, the room between the innermost lanes.
std::vector<Breadth> placeLanes(Diagram& diagram, const Layering& layering, const Placement& placement);

} // namespace gs::views
