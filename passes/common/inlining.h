#pragma once

#include "core/rewrite/builder.h"

// These functions put a copy of a graph in the place of the node that runs it.
namespace gs::passes {

/// This checks that the graph fits the node that runs it.
OrMiss<void> takesOperandsOf(NodeRef caller, const Model& model, GraphId graph, std::size_t resultCount);

/// This checks that a copy of the graph's operators does what running the graph does.
OrMiss<void> isCopyable(NodeRef caller, const Model& model, GraphId graph);
inline const Guards copyableGuards{
    "its operands and results do not fit the inputs and outputs of its graphs",
    "its body has its own {If}, whose graphs the copies would have to share",
    "its body has the {Noise} {\"w\"}, which may keep state",
    "the {Add} in its body is malformed: {its operand rhs is missing}",
    "tensor {\"unwritten\"} of its body cannot be copied",
};

/// This adds a copy of the graph's operators, and gives its outputs. The values in `computed` become constants.
std::vector<ValueRef> copyGraph(GraphId graph, const std::vector<ValueRef>& operands, Builder& builder,
                                const Feed& computed = {});
/// The root gives way to such a copy.
Outcome replaceRootByCopy(GraphId graph, const Feed& computed, Builder& builder);

} // namespace gs::passes
