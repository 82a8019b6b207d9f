#pragma once

#include "app/cli/summary.h"

// These functions describe a model, and not a run.
namespace gs::cli {

/// The lines have the ports, the signatures, the operators with their versions, and the costs.
Lines describeModel(const Model& model);
/// The lines have the arena, and each kind of problem with its advice.
Lines describeFit(const TargetReport& report, const Model& model);

} // namespace gs::cli
