#pragma once

#include "core/rewrite/rule.h"

namespace gs {

/// A step copies each node that it changes. So removing the producers of a node with thousands of operands one at a
/// time would take the square of that. If the rewrite at `root` only forwards a value to such a node, the result also
/// does the same for each other operand at which the rule would, and which `mayJoin`.
Rewrite withSiblings(const Rule& rule, const Model& model, NodeId root, Rewrite rewrite, const RuleSettings& settings,
                     const std::function<bool(NodeId)>& mayJoin);

} // namespace gs
