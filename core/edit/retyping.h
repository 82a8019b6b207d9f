#pragma once

#include "core/ops/op.h"

// These functions work out what an edit means for the types downstream. `base` is the model before the edit.

namespace gs::edit {

/// A node is affected if it is new or changed, or reads a tensor that is.
bool isAffected(const Model& base, const Model& model, NodeId node);

/// This gives the node's results as they should now be declared. It gives none for a node with a conflict.
std::map<ValueId, Value> inferredAgain(const Model& base, const Model& model, NodeId node);

/// The result is the quantization that runtimes insist on for the operator's result, if there is one.
std::optional<Quantization> fixedScaleOf(Op op, ElementType element);

} // namespace gs::edit
