#pragma once

#include "core/debugger/driver.h"

namespace gs {

struct SampleCount {
    std::size_t done = 0;
    std::size_t all = 0;
};

/// An update is a step that is new or newly checked, the results of the entries so far, how far the whole model's check
/// has come, or the verdict that ends a run.
using RunUpdate = std::variant<Step, std::vector<PassResult>, SampleCount, Verdict>;

/// A BranchRun is the work that is left to do in a branch. It is a plain value, so that it can run on any thread.
struct BranchRun {
    Shared<Model> original;
    ResolvedPlan resolved;

    /// The known steps are followed without their checks, which is quick. Only what is new is posted.
    void perform(const std::stop_token& stop, const std::function<void(RunUpdate)>& post) &&;
};

} // namespace gs
