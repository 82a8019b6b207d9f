#pragma once

#include "core/ops/op.h"

// What an edit means for the types downstream. `base` is the model before it.

namespace gs::edit {

/// Whether the node is new or changed, or reads a tensor that is.
bool isAffected(const Model& base, const Model& model, NodeId node);

/// The node's results as they should now be declared. Of a node with a conflict, there are none.
std::map<ValueId, Value> inferredAgain(const Model& base, const Model& model, NodeId node);

/// The one that runtimes insist on for the operator's result, if any.
std::optional<Quantization> fixedScaleOf(Op op, ElementType element);

} // namespace gs::edit
