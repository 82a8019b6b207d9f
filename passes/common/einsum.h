#pragma once

#include "passes/common/guards.h"

namespace gs::passes {

/// The draft is the last of the operators that do what the Einsum does.
OrMiss<Draft> spellEinsum(NodeRef node, Builder& builder);
inline const Guards einsumGuards =
    Guards{"it is not a product of two float tensors", "it takes a diagonal, which no matrix product does",
           "it sums over an axis that only one operand has",
           "it has {4} batch axes, and BATCH_MATMUL takes up to {3}"} +
    reshapeGuards;

} // namespace gs::passes
