#pragma once

#include "core/verify/experiment.h"

namespace gs {

/// This checks whether the outputs after an edit are what those tensors were before it. Where the same operators make
/// them of the same constants, as after a cut or a renaming, that is proven without a run. A difference counts as
/// intended.
Verdict checkEdit(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed);

/// This checks that each sample of a new batch gets the results that the model gave it before. A difference is a fault.
Verdict checkNewBatch(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed);

/// This checks that the model does with channels last what it did with channels first. A difference is a fault.
Verdict checkTurnedPorts(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed);

/// The new main graph must compute what the graph of its signature did.
Verdict checkKeptSignature(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed);

/// The model must compute what it did where the input had the constant's numbers.
Verdict checkPinnedInput(const Model& before, const Model& after, const CheckOptions& options, const Feed& feed);

} // namespace gs
