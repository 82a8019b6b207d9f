#pragma once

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
    /// The name of the node that the rule started from. Not safe to print as it is.
    std::string subject;
    /// For a cell or an iteration, the step that unrolled its layer or loop.
    StepNumber cause = StepNumber::None;
    /// Empty if the step was skipped.
    Patch patch;
    bool isSkipped = false;
    std::optional<State> state;
    Verdict verdict;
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
    std::string reason;
};

enum class Ending : std::uint8_t { NothingLeft, Stopped, StepBudget, GrowthBudget, Cancelled };

struct PassResult {
    const Pass* pass = nullptr;
    std::size_t steps = 0;
    Ending ending = Ending::NothingLeft;
    /// Known only if nothing was left.
    std::vector<Missed> misses;
};

/// Why the pass did not get to its end, or nothing.
std::string_view explain(Ending ending);

} // namespace gs
