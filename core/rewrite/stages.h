#pragma once

#include "core/rewrite/rule.h"

namespace gs {

/// A stage is a row of a pass's rules that share one calibration. It makes all its steps before the next stage is
/// calibrated, on the model that they leave. Most passes are one stage, with no calibration.
struct Stage {
    /// The pass has only the stage's rules.
    Pass pass;
    Calibrator calibrate = nullptr;
};

/// There is at least one stage.
std::vector<Stage> stagesOf(const Pass& pass, const std::set<const Rule*>& disabled);

} // namespace gs
