#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs::edit {

/// Why a runtime would refuse an operator, or compute nonsense with it.
struct Problem {
    NodeId node;
    std::string reason;
};

std::optional<std::string> problemOf(const Model& model, NodeId id);

/// Those that the original did not have.
std::vector<Problem> problemsIn(const Model& model, const Model& original);
/// Fails with the first few of them.
Result<void> expectNoProblems(const Model& model, const Model& original);

} // namespace gs::edit
