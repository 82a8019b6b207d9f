#pragma once

#include "core/diff/matching.h"

namespace gs::diff {

/// A Bridge is a patch that makes the first model look like the second, for the views that show patches. It is not for
/// saving: things that were only renamed, and details that Graphstep merely carries along, stay as in the first model.
struct Bridge {
    Patch patch;
    /// This maps the second model's ids to those after the patch.
    std::unordered_map<NodeId, NodeId> nodes;
};

Bridge bridge(const Model& first, const Model& second, const Matching& matching);

} // namespace gs::diff
