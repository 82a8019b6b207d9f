#pragma once

#include "core/rewrite/run_checker.h"
#include "core/rewrite/stepper.h"

namespace gs {

/// These are the steps that an entry made in an earlier run. They are followed as they are, even if the rules have
/// changed since.
struct Recorded {
    std::span<const Step> steps;
    /// If this is set, the entry ended with these steps.
    bool isComplete = false;
};

/// A Runner takes a model through the entries of a pipeline, one at a time. It numbers the steps, has each checked,
/// and keeps to the budgets.
class Runner {
public:
    enum class Flow : bool { Stop, GoOn };
    using Listener = std::function<Flow(Step)>;

    /// The progress is that of a calibration, and of the check of the whole model.
    Runner(Model& model, RunOptions options, SampleProgress progress = {});

    PassResult run(const PipelineEntry& entry, const Listener& listen, Recorded recorded = {});

    StepNumber lastNumber() const { return _last; }
    const Costs& costs();
    /// These are the settings that the next rule would be asked with.
    RuleSettings settings() const;
    Verdict checkWholeModel(const Model& original) const { return _checker.checkWholeModel(original, _progress); }

private:
    class PassRun;

    Ending makeEdits(const PipelineEntry& entry, const Listener& listen, Recorded recorded, PassResult& result);
    /// This makes a step of an earlier run again, and gives it with its verdict.
    Step repeat(Step step);
    Step take(const Pass& pass, Proposal proposal);
    void chargeBudgets(const Step& step);
    bool isCancelled() const { return _options.budget.stop.stop_requested(); }

    Model& _model;
    RunOptions _options;
    SampleProgress _progress;
    RunChecker _checker;
    Shared<Calibration> _calibration;
    std::optional<Costs> _costs;
    StepNumber _last = StepNumber::None;
    Stepper::Skipped _skipped;
    /// This has the step that made each cell and iteration.
    std::unordered_map<NodeId, StepNumber> _makers;
    std::size_t _mostOperators;
    std::int64_t _bytesLeft;
};

} // namespace gs
