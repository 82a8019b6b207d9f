#pragma once

#include "views/document/findings_cache.h"
#include "views/inspector/page.h"

namespace gs::views {

// The parts of the inspector's pages that are about the rewriting, and not about the model.

/// For the selected node: the rules that apply or nearly do.
void addWhyNot(Page& page, FindingsCache& findingsCache);
/// The other rules that start from it, its origins, what becomes of it, and its breakpoints.
void addHistory(Page& page, FindingsCache& findingsCache);
/// `after` is null while it is not known.
void addCosts(Page& page, const Costs& before, const Costs* after);
void describePass(Page& page, FindingsCache& findingsCache);

} // namespace gs::views
