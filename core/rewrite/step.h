#pragma once

#include "core/ops/costs.h"
#include "core/rewrite/rule.h"

namespace gs {

/// Counts from 1 through all the passes of a run.
enum class StepNumber : std::size_t { None = 0 };

constexpr std::size_t toCount(StepNumber number) {
    return static_cast<std::size_t>(number);
}

struct Step {
    StepNumber number{};
    const Pass* pass = nullptr;
    const Rule* rule = nullptr;
    GraphId graph;
    NodeId root;
    /// The name of the node that the rule started from. Not safe to print as it is.
    std::string subject;
    /// For a cell or an iteration, the step that unrolled its layer or loop.
    StepNumber cause = StepNumber::None;
    /// Empty if the step was skipped.
    Patch patch;
    Footprint footprint;
    Roles roles;
    bool isSkipped = false;
    bool isByHand = false;
    std::optional<State> state;
    Verdict verdict;

    bool isEdit() const;
    /// Whether it makes, removes or changes the node, beyond giving it another tensor of the same value.
    bool rewrites(NodeId node) const;
};

/// A near miss, in words that outlast the model's state.
struct Missed {
    const Pass* pass = nullptr;
    const Rule* rule = nullptr;
    NodeId root;
    NodeId culprit;
    /// Of the root and of the culprit. Not safe to print as they are.
    std::string node;
    std::string culpritName;
    std::string culpritTitle;
    std::string reason;
};

Missed missedIn(const Model& model, const Pass& pass, const Rule& rule, NodeId root, const Miss& miss);

enum class Ending : std::uint8_t { NothingLeft, Stopped, StepBudget, GrowthBudget, Cancelled, Refused };

struct PassResult {
    const Pass* pass = nullptr;
    std::size_t steps = 0;
    Ending ending = Ending::NothingLeft;
    /// Known only if nothing was left.
    std::vector<Missed> misses;
    /// Why a step that was asked for by hand does not apply, or why the pass would never end.
    std::string refusal;
    Costs before;
    Costs after;
};

/// Why the pass did not get to its end, or nothing.
std::string_view explain(Ending ending);

} // namespace gs
