#pragma once

#include "core/base/indexed.h"
#include "core/rewrite/step.h"

namespace gs {

/// A Lineage holds the nodes at one end of a row of steps that a node at the other end stands for.
struct Lineage {
    std::set<NodeId> nodes;
    /// These steps had a hand in it. They are listed from the node outwards.
    std::vector<StepNumber> steps;
};

/// The node is there after the steps. This finds the nodes before them that it came from.
Lineage originsOf(NodeId node, std::span<const Step* const> steps);
/// The node is there before the steps. This finds the nodes after them that it became.
Lineage fateOf(NodeId node, std::span<const Step* const> steps);

/// This maps nodes that the patch adds to the removed nodes in whose place they stand: they give the same tensor, or
/// the same operand of two nodes that stand in one place.
std::map<NodeId, NodeId> replacementsIn(const Patch& patch);

/// An Unrolling is a layer, a loop, a cell or an iteration that a step replaced by its parts.
struct Unrolling {
    NodeId root;
    Shared<Node> node;
    /// The name is not safe to print as it is.
    std::string name;
    /// The parent is the unrolling that made the root.
    Id<Unrolling> parent;
    /// This counts the cells or iterations that it made.
    std::size_t parts = 0;
};

struct Unrollings {
    /// A parent comes before its parts.
    Indexed<Id<Unrolling>, Unrolling> all;
    /// This has the innermost unrolling that each node came from, however often it was rewritten since.
    Indexed<NodeId, Id<Unrolling>> ofNode;
};

Unrollings unrollingsIn(std::span<const Step* const> steps);

} // namespace gs
