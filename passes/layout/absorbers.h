#pragma once

#include "core/ir/model.h"
#include "core/ops/permutation.h"

namespace gs::passes {

/// Suppose that the value came from a Transpose of a tensor in the given order. This tells whether a rule would then
/// put that Transpose into the reader, or into what follows it.
bool absorbsTranspose(const Model& model, NodeId reader, ValueId value, const Permutation& order);

} // namespace gs::passes
