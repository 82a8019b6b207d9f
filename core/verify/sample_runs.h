#pragma once

#include "core/verify/step_check.h"

namespace gs {

/// SampleRuns hold values from runs of the whole main graph, for a region that made-up inputs do not fit: one whose
/// sizes depend on each other, or that is given a shape as a tensor.
class SampleRuns {
public:
    /// The verdict is "not checked" if the runs do not reach the region.
    Verdict recheck(const StepCheck& check, const Model& after, const CheckOptions& options);

private:
    void renew(const Model& model, const Budget& budget);

    std::vector<Feed> _runs;
    /// Renewals are limited, since each runs the whole model, and a step's check should cost less than that.
    int _renewalsLeft = 8;
};

} // namespace gs
