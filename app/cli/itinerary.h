#pragma once

#include "app/cli/command.h"
#include "views/document/workspace.h"

namespace gs::cli {

/// What a command runs: a workspace's steps as they are recorded, then the edits of its options, then its passes.
struct ResolvedPlan {
    Plan plan;
    std::vector<Step> recorded;
    /// How many of those each of the pipeline's first entries made.
    std::vector<std::size_t> recordedPerEntry;
};

/// Errors name the option or the file.
Result<ResolvedPlan> itineraryOf(const Command& command, const views::Workspace& opened);

} // namespace gs::cli
