#pragma once

#include "core/rewrite/step.h"
#include "core/verify/side_by_side.h"

namespace gs {

using Edits = std::vector<Shared<Edit>>;

/// An entry of a pipeline runs a pass, or makes a row of the user's edits.
struct PipelineEntry {
    std::variant<const Pass*, Edits> work;
    /// The entry ends after this many steps.
    std::optional<std::size_t> mostSteps;
    bool isEnabled = true;

    /// The pass is null for an entry that holds edits.
    const Pass* pass() const { return edits() ? nullptr : std::get<const Pass*>(work); }
    /// The edits are null for an entry that runs a pass.
    const Edits* edits() const { return std::get_if<Edits>(&work); }
    Edits* edits() { return std::get_if<Edits>(&work); }

    std::string_view name() const { return pass() ? std::string_view(pass()->name) : editsName; }
    std::string_view summary() const { return pass() ? std::string_view(pass()->summary) : editsSummary; }
    std::span<const Rule* const> rules() const { return pass() ? pass()->rules : std::span<const Rule* const>(); }

    bool setsPortTypes() const { return pass() && pass()->role == Pass::Role::Ports; }

    bool operator==(const PipelineEntry&) const = default;
};

/// A HandStep is a rule at a place that the user chose.
struct HandStep {
    const Rule* rule = nullptr;
    /// The node is given by its address, as core/rewrite/address.h has them. Without one, it is the node at which
    /// the pass would have made the step.
    std::string node;

    bool operator==(const HandStep&) const = default;
};

/// core/debugger/options.cpp gives each of the user's options its flag and its key in a workspace.
struct RunOptions {
    std::optional<State> state;
    std::set<StepNumber> skip;
    /// Each of these comes in as the step of its number, and the pass goes on after it.
    std::map<StepNumber, HandStep> byHand;
    std::set<const Rule*> disabled;
    bool allowsLoss = false;
    PortTypes portTypes;
    ChosenTarget target;
    /// An export then leaves out inner names and debug data.
    bool strips = false;
    bool verifies = true;
    std::optional<double> tolerance;
    /// The feed is the user's data for inputs of the main graph. Of a data set, it is the first sample.
    Feed feed;
    /// These are the files that the feed came from. A workspace does not keep them.
    std::map<ValueId, std::filesystem::path> feedFiles;
    /// A data set is too large to hold, and is read for each check. It has no inputs if the feed is all there is.
    DataFiles dataSet;
    /// The whole model must reach this signal-to-noise ratio, in decibels.
    std::optional<double> leastSnr;

    // The user has no say in these two. The first is for each invocation in a check, the second for the whole run.
    Budget budget;
    GrowthBudget growthBudget;

    CheckOptions checkOptions() const { return {tolerance, budget}; }

    RuleSettings ruleSettings() const { return {state, growthBudget, allowsLoss, portTypes, target}; }
    Workload workloadFor(const Model& model, SampleProgress progress) const;

    void forgetData() {
        feed.clear();
        feedFiles.clear();
        dataSet = {};
    }

    /// This drops the skips and the steps by hand that come later.
    void forgetStepsAfter(StepNumber last) {
        skip.erase(skip.upper_bound(last), skip.end());
        byHand.erase(byHand.upper_bound(last), byHand.end());
    }
};

} // namespace gs
