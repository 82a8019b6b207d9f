#pragma once

#include "views/canvas/editing/editing.h"
#include "views/panels/page.h"

namespace gs::views {

/// This says whether the model fits the chosen target, and offers what would mend it.
void addFitRemarks(Page& page, Editing& editing);

} // namespace gs::views
