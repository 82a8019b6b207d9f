#pragma once

#include "passes/quantize/groups.h"

/// An unrolled cell is only operators, whichever tool made it. It is known by what it does: weights are applied to what
/// they helped to compute, or a state is multiplied.
namespace gs::passes {

/// A CarriedState is a float tensor of the main graph that one invocation leaves, and the next one starts from.
struct CarriedState {
    ValueId first;
    ValueId last;
};

/// The states pass through ports, or through resource variables.
std::vector<CarriedState> carriedStatesOf(const Model& model);

/// These are the operators of the main graph's cells, with those that only move their inputs and results.
std::set<NodeId> findCells(const Model& model);

/// A group has the tensors that play one part at different timesteps.
Groups groupOverTime(const Model& model, const std::set<NodeId>& cells);

/// These are the operands of a node that are computed in float.
std::vector<ValueId> floatActivationsOf(const Model& model, const Node& node);

} // namespace gs::passes
