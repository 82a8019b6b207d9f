#pragma once

#include "core/data/sample_stream.h"
#include "core/verify/inputs.h"

namespace gs {

/// This is told how many samples are done, and of how many.
using SampleProgress = std::function<void(std::size_t done, std::size_t all)>;

/// A Workload is what a model is run on, alone or beside a second one.
struct Workload {
    /// These are the inputs of a single sample. They count only if `files` has none.
    Feed feed;
    DataFiles files;
    /// The report names these files for the single sample.
    std::vector<std::string> feedFiles;
    SampleProgress progress;

    bool isReal() const { return !feed.empty() || !files.inputs.empty(); }
};

} // namespace gs
