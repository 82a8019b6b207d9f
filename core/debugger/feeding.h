#pragma once

#include "core/rewrite/pipeline.h"

#include <filesystem>

namespace gs {

/// A LoadedFeed is the user's data, which has been found to fit the main graph's inputs.
struct LoadedFeed {
    /// This is the first sample.
    Feed tensors;
    /// The paths are absolute.
    DataFiles files;
    std::size_t samples = 0;
    /// These say how the data was read, where the user may not expect it.
    std::vector<std::string> notices;
};

/// Each argument is `NAME=PATH`, or a path for the first input that has none yet. Named arrays go to all their inputs.
/// The labels may be empty.
Result<LoadedFeed> loadFeed(const Model& model, const std::vector<std::string>& arguments, const std::string& labels,
                            LargeBatches batches = LargeBatches::Split);

/// Each path goes to the input that it is named after, or else to the first free one that it fits.
Result<LoadedFeed> matchFeed(const Model& model, const std::vector<std::filesystem::path>& paths,
                             const std::stop_token& stop = {});

/// The error says why the labels do not go with the data.
Result<void> addFeed(RunOptions& options, const Model& model, const LoadedFeed& feed);

} // namespace gs
