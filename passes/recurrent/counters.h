#pragma once

#include "core/rewrite/builder.h"
#include "core/verify/inputs.h"

namespace gs::passes {

/// What a graph computes from constants and from those of its inputs that are small known integers.
class CounterSlice {
public:
    CounterSlice(const Model& model, GraphId graph, const std::vector<bool>& isInputKnown);

    bool gives(ValueId value) const { return _values.contains(value) || isCounterConstant(_model[value]); }
    /// The values that it computes, with the inputs.
    Feed run(std::span<const std::optional<Tensor>> inputs) const;
    Tensor valueIn(const Feed& computed, ValueId value) const;

    static bool isCounterConstant(const Value& value);

private:
    const Model& _model;
    GraphId _graph;
    std::set<ValueId> _values;
    std::optional<Program> _program;
};

/// For each of a loop's values, what it is before each iteration and after the last, or nothing if it is no counter.
using CounterHistory = std::vector<std::vector<std::optional<Tensor>>>;

/// Runs the loop on its counters alone. A miss if they do not decide when it ends.
OrMiss<CounterHistory> traceCounters(NodeRef loop, Builder& builder);

} // namespace gs::passes
