#pragma once

#include "core/ops/infer/operation.h"

namespace gs {

/// This fails unless the node has the operands and the results that its operator needs, and no more.
void checkArity(const Node& node);

/// This gives the types of the results. The list is empty if they are unknown, and a conflict is an error. An element
/// type that only the result's declaration can tell, as after a cast, is `Unknown`.
Result<Types> inferTypes(const Operation& operation);

std::optional<std::string> conflictOf(const Value& declared, TensorType inferred);

/// This says what is wrong with the node, if anything: its operands, or results that are declared otherwise than
/// inferred.
std::optional<std::string> diagnose(const Overlay& model, const Node& node);

} // namespace gs
