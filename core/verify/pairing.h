#pragma once

#include "core/interpreter/program.h"

#include <functional>

namespace gs {

/// A Pairing says which things in a graph of a second model stand for which in a graph of a first.
struct Pairing {
    const Model& first;
    const Model& second;
    GraphId firstGraph;
    GraphId secondGraph;
    /// These two give the empty id for what has no counterpart in the first model.
    std::function<ValueId(ValueId)> valueInFirst;
    std::function<NodeId(NodeId)> nodeInFirst;
    /// Each output of the second model that is compared comes behind its counterpart.
    std::vector<std::pair<ValueId, ValueId>> outputs;

    /// Steps have made the second model of the first, so what outlasted them has its id still.
    static Pairing ofRun(const Model& first, const Model& second, GraphId graph);
};

/// A RunnablePart is what two graphs compute before they meet an operator without a kernel. That is all, if they meet
/// none. Its outputs include what enters such operators.
struct RunnablePart {
    Program first;
    Program second;
    /// This says why the rest cannot be run. It is empty if there is no rest.
    std::string obstacle;
};

RunnablePart runnablePartOf(const Pairing& pairing);

} // namespace gs
