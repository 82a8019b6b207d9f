#pragma once

#include "core/verify/experiment.h"
#include "core/verify/fidelity.h"

namespace gs {

/// This says whether the second program has narrower ranges than its data on purpose, so that what it clips is no loss.
enum class Clipping : bool { Counts, IsMeant };

/// No integer stands for NaN or an infinity, so a sample with one says nothing about rounding.
bool isFiniteThroughout(const Feed& sample);

/// The result is the input itself, or what the program quantizes it to.
const Value& storageOfInput(const Program& program, Program::Register input);

/// This runs both programs on the feed, or else on made-up inputs, and compares the real numbers that their results
/// stand for. Inputs and results may have other types in the second program. docs/checks.md describes the verdicts.
Verdict measureLoss(const Experiment& experiment, const Fidelity& fidelity, Clipping clipping, const Budget& budget,
                    const Feed& feed, const Interpreter::Observer& observeAfter);

} // namespace gs
