#pragma once

#include "views/advisor.h"
#include "views/picture/scene.h"

namespace gs::views {

using Tags = std::map<NodeId, Tag>;

/// The matches and near misses of the selected pass, or else the roles in the step that the canvas shows the model
/// before: the current one where it shows that side, and the next one where it shows no change.
Tags tagsFor(const Advisor& advisor, std::optional<Side> side, bool showsChange);

} // namespace gs::views
