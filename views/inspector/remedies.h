#pragma once

#include "views/canvas/editing/editing.h"
#include "views/panels/page.h"

namespace gs::views {

/// The result is the links that mend a miss at that node, or a refusal, behind a space. It is empty if there is no
/// remedy.
Markup remedyLinks(Page& page, Editing& editing, Remedy remedy, NodeId culprit);

} // namespace gs::views
