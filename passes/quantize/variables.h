#pragma once

#include "passes/common/storage.h"

namespace gs::passes {

/// These are all the nodes, in any graph, that read or assign the resource variable that this node reads. The list is
/// empty if the variable's handle goes anywhere else, or a node is malformed.
std::vector<NodeId> accessesOfVariable(const Model& model, NodeId read);

/// This gives the variable another storage, in all its readers and writers at once.
Outcome retypeVariable(NodeRef read, const Storage& storage, Builder& builder);
inline const Guards resourceGuards{"its variable is also used where its type cannot be followed"};

} // namespace gs::passes
