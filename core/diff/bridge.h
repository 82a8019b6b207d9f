#pragma once

#include "core/diff/matching.h"

namespace gs::diff {

/// A patch that makes the first model look like the second, for the views that show patches. It is not for saving:
/// what has only another name, and what Graphstep merely carries along, stays as the first model has it.
struct Bridge {
    Patch patch;
    /// From the second model's ids to those after the patch.
    std::unordered_map<NodeId, NodeId> nodes;
};

Bridge bridge(const Model& first, const Model& second, const Matching& matching);

} // namespace gs::diff
