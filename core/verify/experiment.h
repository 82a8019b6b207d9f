#pragma once

#include "core/verify/compare.h"
#include "core/verify/inputs.h"

namespace gs {

struct CheckOptions {
    /// Nothing for the default, under which an error that rounding alone explains is no difference.
    std::optional<double> tolerance;
    Budget budget;
};

/// Two programs that should compute the same. Inputs go by their ids, outputs by their positions.
struct Experiment {
    struct Carried {
        ValueId input;
        TensorType type;
    };

    Program before;
    Program after;
    Precision precision = Precision::PerElement;
    /// Inputs of `after` that stand for another value of `before`.
    std::map<ValueId, ValueId> aliases;
    /// Inputs of `after` that start at zero, and then take what its last outputs gave, in this order.
    std::vector<Carried> carried;
    std::size_t invocations = 1;
    bool resetsBetweenInvocations = false;

    /// On made-up inputs, of several sizes and magnitudes. The feed replaces those that it has.
    Verdict run(const CheckOptions& options, const Feed& feed = {},
                const Interpreter::Observer& observeAfter = {}) const;
};

} // namespace gs
