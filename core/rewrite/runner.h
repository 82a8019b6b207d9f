#pragma once

#include "core/rewrite/step.h"
#include "core/rewrite/stepper.h"

namespace gs {

struct RunOptions {
    std::optional<State> state;
    std::set<StepNumber> skip;
    bool verifies = true;
    /// Steps up to this one are made without their checks, for a run that is taken up again.
    StepNumber checkedAlready = StepNumber::None;
    CheckOptions check;
    /// For the whole run.
    Room room;
    /// The user's data for inputs of the main graph.
    Feed feed;
};

/// Takes a model through passes: numbers the steps, checks each, and keeps to the budgets.
/// The window and the command line share it, and so make the same steps.
class Runner {
public:
    enum class Flow : bool { Stop, GoOn };
    using Listener = std::function<Flow(Step)>;

    Runner(Model& model, RunOptions options);

    PassResult run(const Pass& pass, const Listener& listen);

    StepNumber lastNumber() const { return _last; }
    /// The verdict on the whole model as it is now.
    Verdict checkAgainst(const Model& original) const;

private:
    Step take(const Pass& pass, Proposal proposal);
    void account(const Step& step);

    Model& _model;
    RunOptions _options;
    StepNumber _last = StepNumber::None;
    Stepper::Skipped _skipped;
    std::unordered_map<NodeId, StepNumber> _makers;
    Feed _known;
    std::size_t _mostOperators;
    std::int64_t _bytesLeft;
    bool _hasResetState = false;
};

} // namespace gs
