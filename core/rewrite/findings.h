#pragma once

#include "core/rewrite/step.h"

#include <stop_token>

namespace gs {

// Why rules apply, and why they do not.

/// What a rule says at a node.
struct Finding {
    const Rule* rule = nullptr;
    NodeId root;
    /// Nothing if the rule applies.
    std::optional<Miss> miss;
};

/// Each place where the pass applies or nearly does, in the model as it is.
std::vector<Finding> survey(const Model& model, const Pass& pass, const RuleSettings& settings,
                            const std::stop_token& stop = {});

/// What each rule that could concern the node says, whether it starts from the node or from one nearby.
/// Those that apply come first, then the near misses.
std::vector<Finding> findingsAround(const Model& model, NodeId node, std::span<const Pass> catalog,
                                    const RuleSettings& settings);

/// Keeps, once each, the misses that still hold in the model that the run has left.
void settleMisses(std::span<PassResult> passes, const Model& model, const RuleSettings& settings);

/// The misses of one rule for one reason, in the order of their first.
std::vector<std::vector<const Missed*>> groupsOf(std::span<const Missed> misses);

} // namespace gs
