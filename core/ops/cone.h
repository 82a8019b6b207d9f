#pragma once

#include "core/ir/model.h"

namespace gs {

/// The entries are the main graph, and each graph that a signature names.
std::set<GraphId> entriesOf(const Model& model);

/// The cone is the nodes that it takes to compute the outputs from the inputs, with those that maintain the resources
/// that they read. Tensors that the model lacks are ignored.
std::set<NodeId> coneOf(const Model& model, GraphId graph, std::span<const ValueId> inputs,
                        std::span<const ValueId> outputs);

enum class Flow : bool { Upstream, Downstream };

/// The result has the nodes, and all that lead to them or all that follow from them.
std::set<NodeId> reachFrom(const Model& model, std::vector<NodeId> starts, Flow flow);

} // namespace gs
