#pragma once

#include "core/rewrite/rule.h"

namespace gs::passes {

/// This observes the model on the data, and then allots a range to each float tensor of the main graph. Tensors whose
/// scales are tied get one range, so that no conversion has to stand between them.
Calibration calibrateRanges(const Model& model, const RuleSettings& settings, const Workload& workload,
                            const Budget& budget);

} // namespace gs::passes
