#pragma once

#include "core/verify/experiment.h"
#include "core/verify/pairing.h"

namespace gs {

/// This says whether the original's variable tensors are reset between invocations, since the rewritten model has lost
/// them.
enum class Resets : bool { No, Yes };

/// This runs the main graph, and each one that a signature names, several times in a row in both models.
Verdict checkModel(const Model& original, const Model& rewritten, Resets resets, const CheckOptions& options,
                   const Feed& feed);

/// This checks any pair of programs in the same way. `experimentOn` gives the pair for one of the original's graphs, or
/// throws Unsupported.
Verdict checkEntries(const Model& original, const std::function<Experiment(GraphId)>& experimentOn, Resets resets,
                     const CheckOptions& options, const Feed& feed);

/// If the verdict is "not checked" for want of a kernel, this checks what comes before that operator instead.
Verdict checkUpToObstacle(Verdict verdict, const Pairing& pairing, Resets resets, const CheckOptions& options,
                          const Feed& feed);

/// The budget is cut if the model has a malformed node, since a damaged shape can ask for any amount of memory and
/// work.
Budget budgetFor(const Model& model, Budget budget);

/// This invokes the main graph once. Inputs that the feed lacks are made up.
Result<std::vector<Tensor>> runModel(const Model& model, const Feed& feed, const Budget& budget = {});

} // namespace gs
