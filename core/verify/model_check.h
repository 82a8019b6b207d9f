#pragma once

#include "core/verify/experiment.h"

namespace gs {

/// Whether the original's variable tensors are reset between invocations, since the rewritten model has lost them.
enum class Resets : bool { No, Yes };

/// Runs the main graph, and each one that a signature names, several times in a row in both models.
Verdict checkModel(const Model& original, const Model& rewritten, Resets resets, const CheckOptions& options,
                   const Feed& feed);

/// The same for any pair of programs. `experimentOn` gives them for one of the original's graphs, or throws
/// Unsupported.
Verdict checkEntries(const Model& original, const std::function<Experiment(GraphId)>& experimentOn, Resets resets,
                     const CheckOptions& options, const Feed& feed);

/// Cut down if the model has a malformed node: a damaged shape can ask for any amount of memory and work.
Budget budgetFor(const Model& model, Budget budget);

/// One invocation of the main graph. Inputs that the feed lacks are made up.
Result<std::vector<Tensor>> runModel(const Model& model, const Feed& feed, const Budget& budget = {});

} // namespace gs
