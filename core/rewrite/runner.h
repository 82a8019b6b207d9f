#pragma once

#include "core/rewrite/step.h"
#include "core/rewrite/stepper.h"

namespace gs {

/// A pass in a pipeline.
struct PipelineEntry {
    const Pass* pass = nullptr;
    /// It ends after this many steps.
    std::optional<std::size_t> mostSteps;
    bool isEnabled = true;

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
    /// Steps up to this one are made without their checks, for a run that is taken up again.
    StepNumber checkedAlready = StepNumber::None;
    CheckOptions check;
    /// For the whole run.
    Room room;
    /// The user's data for inputs of the main graph.
    Feed feed;

    /// Drops the skips and the steps by hand that come later.
    void forgetStepsAfter(StepNumber last);
};

/// Takes a model through passes: numbers the steps, checks each, and keeps to the budgets.
/// The window and the command line share it, and so make the same steps.
class Runner {
public:
    enum class Flow : bool { Stop, GoOn };
    using Listener = std::function<Flow(Step)>;

    Runner(Model& model, RunOptions options);

    PassResult run(const PipelineEntry& entry, const Listener& listen);

    StepNumber lastNumber() const { return _last; }
    /// As the last pass left them.
    const Costs& costs() const { return _costs; }
    /// The verdict on the whole model as it is now.
    Verdict checkAgainst(const Model& original) const;

private:
    Ending makeSteps(const PipelineEntry& entry, const Listener& listen, PassResult& result);
    Result<Proposal> proposeByHand(const HandStep& wanted, const RuleSettings& settings) const;
    Step take(const Pass& pass, Proposal proposal);
    void account(const Step& step);

    Model& _model;
    RunOptions _options;
    Costs _costs;
    StepNumber _last = StepNumber::None;
    Stepper::Skipped _skipped;
    std::unordered_map<NodeId, StepNumber> _makers;
    Feed _known;
    std::size_t _mostOperators;
    std::int64_t _bytesLeft;
    bool _hasResetState = false;
};

} // namespace gs
