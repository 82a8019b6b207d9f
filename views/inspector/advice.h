#pragma once

#include "core/debugger/target_report.h"
#include "views/inspector/pages.h"

namespace gs::views {

// These functions add the parts of the inspector's pages that are about the rewriting, and not about the model.

/// This lists the rules that apply to the selected node, or nearly do.
void addWhyNot(Page& page, InspectorContext& context);
/// This lists the node's origins, its fate, the other rules that start from it, and its breakpoints.
void addHistory(Page& page, InspectorContext& context);
/// `after` is null while it is not known. With a target, its arena stands in the place of the peak.
void addCosts(Page& page, const Costs& before, const Costs* after, const TargetReport* fit = nullptr);
/// The result reads "74 → 57", or "57" if nothing has changed.
Markup beforeAndAfter(const QString& before, const QString& after);
void describePass(Page& page, InspectorContext& context);

} // namespace gs::views
