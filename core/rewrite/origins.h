#pragma once

#include "core/base/indexed.h"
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

/// A layer, a loop, a cell or an iteration that a step replaced by its parts.
struct Unrolling {
    NodeId root;
    Shared<Node> node;
    /// Not safe to print as it is.
    std::string name;
    /// The one that made the root.
    Id<Unrolling> parent;
    /// The cells or iterations that it made.
    std::size_t parts = 0;
};

struct Unrollings {
    /// A parent comes before its parts.
    Indexed<Id<Unrolling>, Unrolling> all;
    /// The innermost that each node came from, however often it was rewritten since.
    Indexed<NodeId, Id<Unrolling>> ofNode;
};

Unrollings unrollingsIn(std::span<const Step* const> steps);

} // namespace gs
