#include "core/debugger/driver.h"

#include "core/formats/tflite/overwrites.h"
#include "core/rewrite/findings.h"
#include "core/rewrite/runner.h"

#include <algorithm>

namespace gs {
namespace {

RunOptions optionsFor(const Plan& plan, const RunGoal& goal) {
    RunOptions options = plan.options;
    // Numbers past the stop would fall on the steps that finish the cells.
    if (goal.stopAfter)
        options.forgetStepsAfter(*goal.stopAfter);
    return options;
}

bool gainsOverwrite(const Model& original, const Model& rewritten) {
    const std::vector<tflite::Overwrite> found = tflite::findOverwrites(rewritten);
    if (found.empty())
        return false;
    std::set<ValueId> oldVictims;
    for (const tflite::Overwrite& old : tflite::findOverwrites(original))
        oldVictims.insert(old.victim);
    return std::ranges::any_of(found, [&](const tflite::Overwrite& one) { return !oldVictims.contains(one.victim); });
}

class Driver {
public:
    Driver(const Model& original, const ResolvedPlan& resolved, const RunGoal& goal, RunObserver& observer)
        : _original(original), _resolved(resolved), _goal(goal),
          _observer(observer), _result{.model = original, .branch = {.plan = resolved.plan}},
          _runner(_result.model, optionsFor(resolved.plan, goal),
                  std::bind_front(&RunObserver::sampleBegan, &observer)) {
        _result.branch.plan.options = optionsFor(resolved.plan, goal);
    }

    RunResult run() && {
        _result.costsBefore = _runner.costs();
        for (const PipelineEntry& entry : _resolved.plan.pipeline)
            if (!isHalted() && _runner.lastNumber() != _goal.stopAfter)
                runEntry(entry, recordedForNextEntry(), _goal.stopAfter);
        const std::optional<Finishing> mustFinish = whyItMustBeFinished();
        if (mustFinish)
            finish(*mustFinish);

        _result.lastStep = _runner.lastNumber();
        _result.costsAfter = _runner.costs();
        if (isCancelled())
            return std::move(_result);
        RuleSettings settings = _runner.settings();
        settings.growthBudget = {};
        settleMisses(_result.passes, _result.model, settings);
        _observer.stepsEnded(_result.passes);
        if (!isHalted())
            _result.verdict =
                _goal.knownVerdict && !mustFinish ? *_goal.knownVerdict : _runner.checkWholeModel(_original);
        return std::move(_result);
    }

private:
    bool isCancelled() const { return _resolved.plan.options.budget.stop.stop_requested(); }

    bool isHalted() const {
        const bool isRefused = !_result.passes.empty() && _result.passes.back().ending == Ending::Refused;
        return isCancelled() || _result.endedAtDifference || (isRefused && _goal.stopsAtTrouble);
    }

    Recorded recordedForNextEntry() const {
        const std::size_t index = _result.passes.size();
        if (index >= _resolved.shares.size())
            return {};
        const Share& share = _resolved.shares[index];
        const std::size_t first = std::min(toCount(_runner.lastNumber()), _resolved.recorded.size());
        return {std::span(_resolved.recorded).subspan(first, share.steps), share.isWhole};
    }

    void runEntry(const PipelineEntry& entry, Recorded recorded, std::optional<StepNumber> stopAfter) {
        bool isInterrupted = false;
        const auto listen = [&](Step step) {
            if (_goal.stopsAtTrouble && step.verdict.fails())
                endAtDifference(step);
            isInterrupted = _result.endedAtDifference || step.number == stopAfter;
            _observer.stepMade(std::move(step));
            return isInterrupted ? Runner::Flow::Stop : Runner::Flow::GoOn;
        };
        _observer.entryBegan(entry);
        _result.passes.push_back(_runner.run(entry, listen, recorded));
        if (isCancelled())
            return;
        if (!isInterrupted)
            _result.branch.results.push_back(_result.passes.back());
        _observer.entryEnded(_result.passes);
    }

    void endAtDifference(const Step& step) {
        _result.endedAtDifference = true;
        _result.verdict = step.verdict;
        _result.verdict.reason = fmt::format("step {}, {}: {}", toCount(step.number), step.name(), step.verdict.reason);
    }

    std::optional<Finishing> whyItMustBeFinished() const {
        if (isHalted() || !_goal.finishingPass)
            return std::nullopt;
        if (hasUnrolledParts(_result.model))
            return Finishing::UnrolledParts;
        return gainsOverwrite(_original, _result.model) ? std::optional(Finishing::NewOverwrite) : std::nullopt;
    }

    /// The plan is cut to the steps that were made, so that it leads to the same finishing steps when it runs again.
    void finish(Finishing why) {
        _observer.finishingBegan(why);
        Branch& branch = _result.branch;
        branch.plan = branch.planEndingAfter(_runner.lastNumber());
        branch.results = _result.passes;
        branch.results.resize(branch.plan.pipeline.size());
        branch.plan.pipeline.push_back({_goal.finishingPass});
        runEntry(branch.plan.pipeline.back(), {}, std::nullopt);
    }

    const Model& _original;
    const ResolvedPlan& _resolved;
    const RunGoal& _goal;
    RunObserver& _observer;
    RunResult _result;
    Runner _runner;
};

} // namespace

ResolvedPlan ResolvedPlan::forReplay(const Branch& branch, std::vector<Step> steps) {
    const StepNumber last{steps.size()};
    ResolvedPlan resolved{branch.planEndingAfter(last), std::move(steps), branch.sharesUpTo(last)};
    // In the shorter plan, even the last entry ends with its share.
    for (Share& share : resolved.shares)
        share.isWhole = true;
    return resolved;
}

ResolvedPlan ResolvedPlan::forResume(const Branch& branch, std::vector<Step> steps) {
    ResolvedPlan resolved{branch.plan, std::move(steps), branch.sharesUpTo(branch.lastStep())};
    // Entries may have ended behind the last step, without making one.
    while (resolved.shares.size() < branch.results.size())
        resolved.shares.push_back({0, true});
    return resolved;
}

RunResult drive(const Model& original, const ResolvedPlan& resolved, const RunGoal& goal, RunObserver& observer) {
    return Driver(original, resolved, goal, observer).run();
}

std::string_view explain(Finishing why) {
    if (why == Finishing::NewOverwrite)
        return "TensorFlow Lite would now write over a tensor that is still needed, so a copy is added first.";
    return "The format has no operator for a cell or an iteration, so those that are left are finished first.";
}

bool hasUnrolledParts(const Model& model) {
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            if (info(model[id].op).has(Trait::UnrolledPart))
                return true;
    return false;
}

} // namespace gs
