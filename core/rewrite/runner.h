#pragma once

#include "core/rewrite/edit.h"
#include "core/rewrite/stepper.h"
#include "core/verify/sample_runs.h"

namespace gs {

/// A pass in a pipeline.
struct PipelineEntry {
    const Pass* pass = nullptr;
    /// It ends after this many steps.
    std::optional<std::size_t> mostSteps;
    bool isEnabled = true;
    /// The steps of `editPass`.
    std::vector<Shared<Edit>> edits;

    bool operator==(const PipelineEntry&) const = default;
};

/// A rule at a place that the user chose.
struct HandStep {
    const Rule* rule = nullptr;
    /// An address, as core/rewrite/address.h has them.
    std::string node;

    bool operator==(const HandStep&) const = default;
};

struct RunOptions {
    std::optional<State> state;
    std::set<StepNumber> skip;
    /// Each comes in as the step of its number, and the pass goes on after it.
    std::map<StepNumber, HandStep> byHand;
    std::set<const Rule*> disabled;
    bool verifies = true;
    CheckOptions check;
    /// For the whole run.
    GrowthBudget growthBudget;
    /// The user's data for inputs of the main graph.
    Feed feed;

    /// Drops the skips and the steps by hand that come later.
    void forgetStepsAfter(StepNumber last);
};

/// The steps that a pass made in an earlier run. They are followed as they are, even if its rules have changed since.
struct Recorded {
    std::span<const Step> steps;
    /// Whether the pass ended with them.
    bool isComplete = false;
};

/// Takes a model through passes: numbers the steps, checks each, and keeps to the budgets.
/// The window and the command line share it, and so make the same steps.
class Runner {
public:
    enum class Flow : bool { Stop, GoOn };
    using Listener = std::function<Flow(Step)>;

    Runner(Model& model, RunOptions options);

    PassResult run(const PipelineEntry& entry, const Listener& listen, Recorded recorded = {});
    /// Makes a step of an earlier run, outside any pass. Gives its verdict, for which a pending check is run.
    Verdict follow(const Step& step);

    StepNumber lastNumber() const { return _last; }
    const Costs& costs();
    /// The verdict on the whole model as it is now. Edits part the run, and each part is checked against its own start.
    Verdict checkAgainst(const Model& original) const;

private:
    /// The steps of rules between two edits.
    struct Part {
        /// Null for the original.
        Shared<Model> start;
        Shared<Model> end;
        bool hasSteps = false;
        bool hasResetState = false;
    };

    Ending makeSteps(const PipelineEntry& entry, const Listener& listen, Recorded recorded, PassResult& result);
    Ending makeEdits(const PipelineEntry& entry, const Listener& listen, Recorded recorded, PassResult& result);
    Flow repeat(const Step& recorded, const Listener& listen);
    Verdict followEdit(const Step& step);
    RuleSettings settings() const;
    Result<Proposal> proposeByHand(const HandStep& wanted, const RuleSettings& settings) const;
    Step take(const Pass& pass, Proposal proposal);
    void apply(const Step& step);
    void forgetRemoved(const Patch& patch);

    Model& _model;
    RunOptions _options;
    std::optional<Costs> _costs;
    StepNumber _last = StepNumber::None;
    Stepper::Skipped _skipped;
    std::unordered_map<NodeId, StepNumber> _makers;
    Feed _known;
    SampleRuns _samples;
    std::size_t _mostOperators;
    std::int64_t _bytesLeft;
    std::vector<Part> _parts{1};
    std::optional<Verdict> _gravestEdit;
};

} // namespace gs
