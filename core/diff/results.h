#pragma once

#include "core/diff/matching.h"
#include "core/verify/model_check.h"
#include "core/verify/side_by_side.h"

namespace gs::diff {

/// A Trial says how two models are to be run.
struct Trial {
    Resets resets = Resets::No;
    CheckOptions options;
    /// The workload is for the first model's main graph.
    Workload workload;
    /// The signal-to-noise ratio is measured even where the models are plainly the same.
    bool needsRatio = false;
};

/// This runs both models on the same inputs, through the main graph and each signature that they share. If the second
/// has as many more inputs as outputs, those carry its state.
Verdict compareResults(const Model& first, const Model& second, const Matching& matching, const Trial& trial);

} // namespace gs::diff
