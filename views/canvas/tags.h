#pragma once

#include "core/edit/problems.h"
#include "views/document/findings_cache.h"
#include "views/drawing/picture/scene.h"

namespace gs::views {

using Tags = std::map<NodeId, Tag>;

/// The tags mark problems and breakpoints. If a pass is selected, they also mark its matches and near misses. Otherwise
/// they mark the roles in the current step on its Before side, or in the next step if no change is shown.
Tags tagsFor(const FindingsCache& findingsCache, std::span<const edit::Problem> problems, std::optional<Side> side,
             bool showsChange);

} // namespace gs::views
