#pragma once

#include "core/rewrite/runner.h"

#include <filesystem>

namespace gs {

/// All that decides a run.
struct Plan {
    std::vector<PipelineEntry> pipeline;
    RunOptions options;
    /// Where the feed came from.
    std::map<ValueId, std::filesystem::path> feedFiles;

    /// Whether the same steps get the same verdicts under both.
    bool checksAs(const Plan& other) const;
    bool hasEdits() const;
    /// The user's rule files that it draws on, each once.
    std::vector<const Pass*> ownPasses() const;
    bool operator==(const Plan& other) const;
};

// In these, `results` are those of the passes that have ended in the plan's run.

/// How many of the steps up to `last` each entry of the pipeline made. The entries after the last of those are left
/// out.
std::vector<std::size_t> stepsPerEntry(std::span<const PassResult> results, StepNumber last);
/// The plan that makes just the steps up to `last`.
Plan endingAfter(const Plan& plan, std::span<const PassResult> results, StepNumber last);
/// With the edit behind the step `last`. Later edits are dropped. Passes that were cut short go on after it, and so do
/// those that missed a place where they apply in the `edited` model.
Plan withEdit(const Plan& plan, std::span<const PassResult> results, StepNumber last, Shared<Edit> edit,
              const Model& edited);

/// Where the run of a changed plan parts from that of an old one.
struct SharedPast {
    /// The steps and the passes before this are the same in both.
    std::size_t steps = 0;
    std::size_t passes = 0;
};

/// `results` and `stepCount` are what is known of the old run. Steps that `changed` skips or makes by hand beyond the
/// parting are dropped from it, since their numbers would mean other steps there.
SharedPast partFrom(const Plan& old, std::span<const PassResult> results, std::size_t stepCount, Plan& changed);

} // namespace gs
