#pragma once

#include "views/canvas/editing/editing.h"
#include "views/panels/page.h"

namespace gs::views {

/// This lists what is worth a look in the model at the cursor, the gravest first. Each remark links to its place.
void addRemarks(Page& page, Editing& editing);

} // namespace gs::views
