#pragma once

#include "core/rewrite/step.h"

namespace gs {

/// The nodes at one end of a row of steps that a node at the other end stands for.
struct Lineage {
    std::set<NodeId> nodes;
    /// The steps that had a hand in it, from the node outwards.
    std::vector<StepNumber> steps;
};

/// For a node that is there after the steps: those before them that it came from.
Lineage originsOf(NodeId node, std::span<const Step* const> steps);
/// For a node that is there before the steps: those after them that it became.
Lineage fateOf(NodeId node, std::span<const Step* const> steps);

} // namespace gs
