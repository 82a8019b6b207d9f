#pragma once

#include "core/diff/matching.h"
#include "core/verify/model_check.h"

namespace gs::diff {

/// This runs both models on the same inputs, through the main graph and each signature that they share. If the second
/// has as many more inputs as outputs, those carry its state. The feed is for the first.
Verdict compareResults(const Model& first, const Model& second, const Matching& matching, Resets resets,
                       const CheckOptions& options, const Feed& feed);

} // namespace gs::diff
