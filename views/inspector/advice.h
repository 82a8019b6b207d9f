#pragma once

#include "views/advisor.h"
#include "views/inspector/page.h"

namespace gs::views {

// The parts of the inspector's pages that are about the rewriting, and not about the model.

/// For the selected node: the rules that apply or nearly do.
void addWhyNot(Page& page, Advisor& advisor);
/// The other rules that start from it, its origins, what becomes of it, and its breakpoints.
void addHistory(Page& page, Advisor& advisor);
/// `after` is null while it is not known.
void addCosts(Page& page, const Costs& before, const Costs* after);
void describePass(Page& page, Advisor& advisor);

} // namespace gs::views
