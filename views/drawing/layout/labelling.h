#pragma once

#include "views/drawing/layout/routing.h"

namespace gs::views {

/// Each tensor gets one label on each side of the step, beside one of its links, where no link or other label is.
void placeLabels(Diagram& diagram, const Layering& layering, const Routing& routing);

} // namespace gs::views
