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
    bool operator==(const Plan& other) const;
};

/// Where the run of a changed plan parts from that of an old one.
struct Parting {
    /// The steps and the passes before this are the same in both.
    std::size_t steps = 0;
    std::size_t passes = 0;
};

/// `results` and `stepCount` are what is known of the old run. Steps that `changed` skips or makes by hand beyond the
/// parting are dropped from it, since their numbers would mean other steps there.
Parting partFrom(const Plan& old, std::span<const PassResult> results, std::size_t stepCount, Plan& changed);

} // namespace gs
