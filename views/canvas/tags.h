#pragma once

#include "core/edit/problems.h"
#include "views/document/findings_cache.h"
#include "views/drawing/picture/scene.h"

namespace gs::views {

using Tags = std::map<NodeId, Tag>;

/// Problems and breakpoints. Then the matches and near misses of the selected pass, or else the roles in the step that
/// the canvas shows the model before: the current one where it shows that side, and the next one where it shows no
/// change.
Tags tagsFor(const FindingsCache& findingsCache, std::span<const edit::Problem> problems, std::optional<Side> side,
             bool showsChange);

} // namespace gs::views
