#pragma once

#include "core/verify/experiment.h"
#include "core/verify/pairing.h"
#include "core/verify/workload.h"

namespace gs {

/// Samples each start from a fresh state, or are one stream, in which each finds the state that the one before left.
enum class Samples : bool { Apart, InOneStream };

/// This gives the verdict on one sample whose results differ, which may yet be put down to rounding.
using SampleJudge = std::function<Verdict(const Feed&)>;

/// This runs both models on each sample. The workload's inputs are those of the first model, and what it lacks is made
/// up. Ports of different types are bridged by their scales. The verdict has the signal-to-noise ratio of the worst
/// output, and measurements. Without a judge, results that differ give `Approximates`.
Verdict measureSideBySide(const Pairing& pairing, const Workload& workload, const CheckOptions& options,
                          const SampleJudge& judge, Samples samples = Samples::Apart);

/// The result is the graver of the two, with the figures of the second.
Verdict withFiguresOf(Verdict verdict, const Verdict& measured);

} // namespace gs
