#pragma once

#include "views/document/findings_cache.h"
#include "views/inspector/page.h"

namespace gs::views {

// These functions add the parts of the inspector's pages that are about the rewriting, and not about the model.

/// This lists the rules that apply to the selected node, or nearly do.
void addWhyNot(Page& page, FindingsCache& findingsCache);
/// This lists the node's origins, its fate, its breakpoints, and the other rules that start from it.
void addHistory(Page& page, FindingsCache& findingsCache);
/// `after` is null while it is not known.
void addCosts(Page& page, const Costs& before, const Costs* after);
void describePass(Page& page, FindingsCache& findingsCache);

} // namespace gs::views
