#pragma once

#include "core/ir/model.h"

namespace gs {

/// This gives a graph's nodes in the order that they run in: as near to their order keys as the data flow allows, and
/// with effectful nodes never passing each other. Nodes on a cycle are left out.
std::vector<NodeId> schedule(const Model& model, GraphId graph);

/// This orders some of a graph's nodes in the same way, as if the others were not there.
std::vector<NodeId> schedule(const Model& model, const std::set<NodeId>& nodes);

/// The result has those of the nodes that have an effect, in the order that they run in.
std::vector<NodeId> effectsInOrder(const Model& model, const std::set<NodeId>& nodes);

} // namespace gs
