#pragma once

#include "core/base/indexed.h"
#include "core/debugger/plan.h"
#include "core/debugger/timeline.h"

namespace gs {

/// A Share is the part that one entry of a pipeline has in the steps up to some point.
struct Share {
    std::size_t steps = 0;
    /// If this is set, the entry made no other steps.
    bool isWhole = false;
};

/// A Branch is a plan, and as much of its run as is known. Changing the plan makes a new branch, and the old one stays.
struct Branch {
    /// The label names the change that made the branch. It is safe to print.
    std::string label;
    Plan plan;
    /// The line has the branch's steps, as points of the timeline.
    std::vector<Timeline::Point> line;
    /// There is a result for each entry of the pipeline that has ended.
    std::vector<PassResult> results;
    /// The verdict is there once all entries have ended, and the whole model is checked.
    std::optional<Verdict> verdict;
    /// A branch is superseded once a further edit carries it on. It is no longer listed, but undo still leads there.
    bool isSuperseded = false;

    StepNumber lastStep() const { return StepNumber{line.size()}; }
    bool hasAllSteps() const { return results.size() == plan.pipeline.size(); }
    /// The point of the original is the empty one.
    Timeline::Point pointAfter(StepNumber step) const;

    /// The result has a share for each entry of the pipeline, up to the one that made the step `last`.
    std::vector<Share> sharesUpTo(StepNumber last) const;
    /// The result is the plan that makes just the steps up to `last`.
    Plan planEndingAfter(StepNumber last) const;
};

using BranchId = Id<Branch>;
using Branches = Indexed<BranchId, Branch>;

} // namespace gs
