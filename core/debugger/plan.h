#pragma once

#include "core/rewrite/pipeline.h"

namespace gs {

/// A Plan is all that decides a run. The same plan on the same model makes the same steps.
struct Plan {
    std::vector<PipelineEntry> pipeline;
    RunOptions options;

    bool hasEdits() const;
    /// The result has each of the user's rule files that the plan draws on, once.
    std::vector<const Pass*> ownPasses() const;

    /// This tells whether the same steps get the same verdicts under both plans.
    bool checksAs(const Plan& other) const;
    bool operator==(const Plan& other) const;
};

} // namespace gs
