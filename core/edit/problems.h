#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs::edit {

/// A Problem says why a runtime would refuse an operator, or compute nonsense with it.
struct Problem {
    NodeId node;
    std::string reason;
};

std::optional<std::string> problemOf(const Model& model, NodeId id);

/// The result leaves out the problems that the original had already.
std::vector<Problem> problemsIn(const Model& model, const Model& original);
/// No output and no effect needs these operators. The result leaves out those that were unused in the original.
std::vector<NodeId> findNewlyUnused(const Model& model, const Model& original);
/// The error lists the first few problems.
Result<void> expectNoProblems(const Model& model, const Model& original);

} // namespace gs::edit
