#pragma once

#include "core/rewrite/builder.h"
#include "core/verify/inputs.h"

namespace gs::passes {

/// A CounterSlice is what a graph computes from constants and from those of its inputs that are small known integers.
class CounterSlice {
public:
    CounterSlice(const Model& model, GraphId graph, const std::vector<bool>& isInputKnown);

    bool gives(ValueId value) const { return _values.contains(value) || isCounterConstant(_model[value]); }
    /// The result has the values that the slice computes, and the inputs.
    Feed run(std::span<const std::optional<Tensor>> inputs) const;
    Tensor valueIn(const Feed& computed, ValueId value) const;

    static bool isCounterConstant(const Value& value);

private:
    const Model& _model;
    GraphId _graph;
    std::set<ValueId> _values;
    std::optional<Program> _program;
};

/// The history has each of a loop's values before each iteration and after the last. One that is no counter is empty.
using CounterHistory = std::vector<std::vector<std::optional<Tensor>>>;

/// This runs the loop on its counters alone. It misses if they do not decide when it ends.
OrMiss<CounterHistory> traceCounters(NodeRef loop, Builder& builder);

} // namespace gs::passes
