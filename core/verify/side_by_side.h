#pragma once

#include "core/data/sample_stream.h"
#include "core/verify/experiment.h"
#include "core/verify/pairing.h"

namespace gs {

/// This is told how many samples are done, and of how many.
using SampleProgress = std::function<void(std::size_t done, std::size_t all)>;

/// A Workload is what two models are run on. Its inputs are those of the first model, and what it lacks is made up.
struct Workload {
    /// These are the inputs of a single sample. They count only if `files` has none.
    Feed feed;
    DataFiles files;
    /// The report names these files for the single sample.
    std::vector<std::string> feedFiles;
    SampleProgress progress;

    bool isReal() const { return !feed.empty() || !files.inputs.empty(); }
};

/// This gives the verdict on one sample whose results differ, which may yet be put down to rounding.
using SampleJudge = std::function<Verdict(const Feed&)>;

/// This runs both models on each sample, from a fresh state. Ports of different types are bridged by their scales.
/// The verdict has the signal-to-noise ratio of the worst output, and measurements. Without a judge, results that
/// differ give `Approximates`.
Verdict measureSideBySide(const Pairing& pairing, const Workload& workload, const CheckOptions& options,
                          const SampleJudge& judge);

/// The result is the graver of the two, with the figures of the second.
Verdict withFiguresOf(Verdict verdict, const Verdict& measured);

} // namespace gs
