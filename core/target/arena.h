#pragma once

#include "core/target/target.h"

namespace gs {

/// An Arena is the one block of memory in which a runtime like TensorFlow Lite Micro keeps all but the weights.
struct Arena {
    struct LiveTensor {
        ValueId id;
        double bytes = 0;
    };

    /// Activations and scratch buffers share these bytes, each at a place that is planned before the model runs.
    double plannedBytes = 0;
    /// These bytes hold the state, and the runtime's records of tensors and operators.
    double lastingBytes = 0;
    /// While the runtime plans, it needs this much in the place of the planned bytes.
    double planningBytes = 0;
    /// If this is set, the file has its own plan, which was followed.
    bool followsOfflinePlan = false;

    /// The most is live while this operator runs. It is empty for a model without operators.
    NodeId peak;
    /// These are live then, the largest first.
    std::vector<LiveTensor> tensorsAtPeak;

    double usedBytes() const { return plannedBytes + lastingBytes; }
    double neededBytes() const { return std::max(plannedBytes, planningBytes) + lastingBytes; }
};

/// Tensors have their stored shapes. With an empty target, only they count.
Arena planArena(const Model& model, const Target& target = {});

/// This tells whether the model's metadata gives its tensors their places, and is still true of it.
bool hasOfflinePlan(const Model& model);

/// This is what the tensor takes in an arena. A constant takes nothing.
double storedBytesOf(const Value& value);

} // namespace gs
