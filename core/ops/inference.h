#pragma once

#include "core/ops/infer/operation.h"

namespace gs {

/// Fails unless it has the operands and the results that its operator needs, and no more.
void checkArity(const Node& node);

/// The types of the results: known, unknown (none), or a conflict (the error). An element that only the result's
/// declaration can tell, as after a cast, is `Unknown`.
Result<Types> inferTypes(const Operation& operation);

std::optional<std::string> conflictOf(const Value& declared, TensorType inferred);

/// What is wrong with the node, if anything: its operands, or results that are declared otherwise than inferred.
std::optional<std::string> diagnose(const Overlay& model, const Node& node);

} // namespace gs
