#pragma once

#include "app/cli/command.h"
#include "views/workspace.h"

namespace gs::cli {

/// What a command runs: a workspace's steps as they are recorded, then the edits of its options, then its passes.
struct Itinerary {
    Plan plan;
    std::vector<Step> recorded;
    /// How many of those each of the pipeline's first entries made.
    std::vector<std::size_t> recordedPerEntry;
};

/// Errors name the option or the file.
Result<Itinerary> itineraryOf(const Command& command, const views::Workspace& opened);

} // namespace gs::cli
