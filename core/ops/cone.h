#pragma once

#include "core/ir/model.h"

namespace gs {

/// The main graph, and each one that a signature names.
std::set<GraphId> entriesOf(const Model& model);

/// The nodes of a graph that it takes to compute the outputs from the inputs, with those that keep up the resources
/// that they read. Tensors that the model lacks are passed over.
std::set<NodeId> coneOf(const Model& model, GraphId graph, std::span<const ValueId> inputs,
                        std::span<const ValueId> outputs);

} // namespace gs
