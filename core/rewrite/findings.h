#pragma once

#include "core/rewrite/step.h"

#include <stop_token>

// These functions find out where rules apply, and why they do not.
namespace gs {

/// A Finding is what a rule says at a node.
struct Finding {
    const Rule* rule = nullptr;
    NodeId root;
    /// The miss is empty if the rule applies.
    std::optional<Miss> miss;
};

/// This finds each place where one of the pass's rules applies or nearly does, in the model as it is.
std::vector<Finding> findAllPlaces(const Model& model, const Pass& pass, const RuleSettings& settings,
                                   const std::stop_token& stop = {});

/// This asks each rule that could concern the node, whether it starts from the node or from one nearby.
/// The rules that apply come first, and then the near misses.
std::vector<Finding> findingsAround(const Model& model, NodeId node, std::span<const Pass* const> passes,
                                    const RuleSettings& settings);

/// This keeps, once each, the misses that still hold in the model that the run has left.
void settleMisses(std::span<PassResult> passes, const Model& model, const RuleSettings& settings);

/// A group holds the misses of one rule for one reason. The groups are in the order of their first misses.
std::vector<std::vector<const Missed*>> groupsOf(std::span<const Missed> misses);

} // namespace gs
