#pragma once

#include "core/verify/compare.h"
#include "core/verify/inputs.h"

namespace gs {

struct CheckOptions {
    /// If no tolerance is given, the default holds, and an error that rounding alone explains is no difference.
    std::optional<double> tolerance;
    Budget budget;
    /// Without this, inputs are drawn only at unit size, and there is no hunt for a counterexample.
    bool triesExtremes = true;
};

/// An Experiment has two programs that should compute the same. Inputs are paired by id, and outputs by position.
struct Experiment {
    struct Carried {
        ValueId input;
        TensorType type;
    };

    Program before;
    Program after;
    Precision precision = Precision::PerElement;
    /// These inputs of `after` stand for another value of `before`.
    std::map<ValueId, ValueId> aliases;
    /// These inputs of `after` start at zero, and then take what its last outputs gave, in this order.
    std::vector<Carried> carried;
    std::size_t invocations = 1;
    bool resetsBetweenInvocations = false;
    /// These inputs are drawn with other types than `before` declares.
    std::map<ValueId, TensorType> drawnTypes;
    /// These inputs have another batch size in `after`, so `before` is run on a part of the samples at a time.
    std::set<ValueId> batched;

    const TensorType& drawnTypeOf(const Program::Cell& input) const;

    /// This tells whether an invocation may depend on the ones before it.
    bool hasState() const;

    /// This runs both programs on made-up inputs, as docs/checks.md describes. An input that the feed has is taken from
    /// there.
    Verdict run(const CheckOptions& options, const Feed& feed = {},
                const Interpreter::Observer& observeAfter = {}) const;
};

} // namespace gs
