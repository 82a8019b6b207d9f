#pragma once

#include "core/verify/experiment.h"
#include "core/verify/fidelity.h"

namespace gs {

/// This says whether the second program has narrower ranges than its data on purpose, so that what it clips is no loss.
enum class Clipping : bool { Counts, IsMeant };

/// This runs both programs on the feed, or else on made-up inputs, and compares the real numbers that their results
/// stand for. Inputs and results may have other types in the second program. docs/checks.md describes the verdicts.
Verdict measureLoss(const Experiment& experiment, const Fidelity& fidelity, Clipping clipping, const Budget& budget,
                    const Feed& feed, const Interpreter::Observer& observeAfter);

} // namespace gs
