#include "core/rewrite/runner.h"

#include "core/base/words.h"
#include "core/ir/validation.h"
#include "core/rewrite/address.h"
#include "core/rewrite/stages.h"
#include "core/rewrite/watchdog.h"

namespace gs {
namespace {

std::int64_t dataSize(const Shared<Value>& value) {
    return value && value->data ? static_cast<std::int64_t>(value->data->size()) : 0;
}

/// An edit may have been made on another model, if the steps before it have changed since.
Result<void> checkThatEditFits(Model& model, const Edit& edit) {
    GS_CHECK(applyChecked(model, edit.patch));
    model.revert(edit.patch);
    return {};
}

} // namespace

/// A PassRun makes the steps of one pass: first the recorded ones, and then new ones.
class Runner::PassRun {
public:
    PassRun(Runner& runner, const PipelineEntry& entry, const Listener& listen, PassResult& result)
        : _runner(runner), _entry(entry), _listen(listen), _result(result),
          _stages(stagesOf(*entry.pass(), runner._options.disabled)), _stage(_stages.begin()) {
        restartSearch();
        if (!entry.pass()->source.empty() || entry.pass()->role == Pass::Role::Fitting)
            _watchdog.emplace(runner._model);
    }

    Ending run(Recorded recorded) {
        if (_entry.pass()->role == Pass::Role::Fitting && !_runner._options.target && recorded.steps.empty()) {
            _result.refusal = fmt::format("{} cannot run: no target is chosen", _entry.name());
            _result.remedy = Remedy::ChooseTarget;
            return Ending::Refused;
        }
        std::optional<Ending> ending;
        for (auto step = recorded.steps.begin(); step != recorded.steps.end() && !ending; ++step)
            ending = repeatStep(*step);
        while (!ending)
            ending = makeNextStep(recorded.isComplete);
        noteBugs();
        return *ending;
    }

private:
    // Each of these five gives the pass's ending, or nothing if the pass goes on.

    std::optional<Ending> repeatStep(const Step& step) {
        if (_runner.isCancelled())
            return Ending::Cancelled;
        enterStageOf(*step.rule());
        if (step.calibration)
            adopt(step.rule()->calibrate, step.calibration);
        // The search keeps pace, so that it goes on as it would have in one run.
        if (!step.isByHand)
            _stepper->next(_runner.settings());
        return handOver(_runner.repeat(step));
    }

    /// A pass that is recorded completely makes no more steps, but still has its misses to find.
    std::optional<Ending> makeNextStep(bool isComplete) {
        if (_result.steps == _entry.mostSteps)
            return Ending::Stopped;
        if (_runner.isCancelled())
            return Ending::Cancelled;
        if (toCount(_runner._last) >= limits::steps)
            return Ending::StepBudget;
        if (_runner._model.nodeCount() > _runner._mostOperators)
            return Ending::GrowthBudget;

        const StepNumber number = stepAfter(_runner._last);
        if (!isComplete && _runner._options.byHand.contains(number))
            return makeStepByHand(number);
        if (const std::optional<Ending> ending = calibrateWith(_stage->calibrate))
            return ending;
        std::optional<Proposal> proposal = _stepper->next(_runner.settings());
        if (!proposal && std::next(_stage) != _stages.end()) {
            ++_stage;
            restartSearch();
            return std::nullopt;
        }
        if (!proposal) {
            noteMisses();
            return Ending::NothingLeft;
        }
        if (isComplete)
            return Ending::Stopped;
        return handOver(_runner.take(*_entry.pass(), std::move(*proposal)));
    }

    std::optional<Ending> makeStepByHand(StepNumber number) {
        const HandStep& wanted = _runner._options.byHand.at(number);
        enterStageOf(*wanted.rule);
        if (const std::optional<Ending> ending = calibrateWith(wanted.rule->calibrate))
            return ending;
        Result<Proposal> proposal = proposeByHand(wanted);
        if (proposal)
            return handOver(_runner.take(*_entry.pass(), std::move(*proposal)));
        _result.refusal =
            fmt::format("{} cannot be step {}: {}", wanted.rule->name, toCount(number), proposal.error().message);
        return Ending::Refused;
    }

    std::optional<Ending> calibrateWith(Calibrator calibrate) {
        if (!calibrate || calibrate == _calibratedWith)
            return std::nullopt;
        const Model& model = _runner._model;
        const RunOptions& options = _runner._options;
        Result<Calibration> made = capture([&] {
            return calibrate(model, _runner.settings(), options.workloadFor(model, _runner._progress), options.budget);
        });
        if (made) {
            adopt(calibrate, share(std::move(*made)));
            return std::nullopt;
        }
        if (_runner.isCancelled())
            return Ending::Cancelled;
        _result.refusal = fmt::format("{} cannot run: {}", _entry.name(), made.error().message);
        _result.remedy = made.error().kind == ErrorKind::NotKnownYet ? Remedy::GiveData : Remedy::None;
        return Ending::Refused;
    }

    std::optional<Ending> handOver(Step step) {
        if (step.isByHand)
            restartSearch();
        else
            _stepper->revisit(step.patch);
        ++_result.steps;
        const std::optional<std::string> runaway = _watchdog ? _watchdog->watch(step) : std::nullopt;
        _usedRules.insert(step.rule());
        if (_listen(std::move(step)) == Flow::Stop)
            return Ending::Stopped;
        if (!runaway)
            return std::nullopt;
        _result.refusal = *runaway;
        return Ending::Refused;
    }

    Result<NodeId> findNextRoot() {
        if (const std::optional<Proposal> own = _stepper->next(_runner.settings()))
            return own->root;
        return error("the pass makes no such step, so the node must be named");
    }

    Result<Proposal> proposeByHand(const HandStep& wanted) {
        const Model& model = _runner._model;
        GS_TRY(root, wanted.node.empty() ? findNextRoot() : nodeAt(model, wanted.node));
        Answer answer = propose(*wanted.rule, model, root, _runner.settings());
        if (const std::optional<Miss> miss = answer.whyNot())
            return error("at {}, {}", inQuotes(nameOf(model, model[miss->culprit])), miss->reason);
        return Proposal{wanted.rule, root, std::move(*answer.rewrite())};
    }

    void adopt(Calibrator calibrate, Shared<Calibration> calibration) {
        _calibratedWith = calibrate;
        _result.warnings = calibration->warnings;
        _runner._calibration = std::move(calibration);
    }

    /// A step that is recorded or asked for by hand shows that the stages before its own have ended.
    void enterStageOf(const Rule& rule) {
        const auto own = std::ranges::find(_stage, _stages.end(), rule.calibrate, &Stage::calibrate);
        if (own == _stage || own == _stages.end())
            return;
        _stage = own;
        restartSearch();
    }

    void restartSearch() {
        if (_stepper)
            noteBugs();
        _stepper.emplace(_runner._model, _stage->pass, _runner._skipped);
    }

    void noteMisses() {
        for (const auto& [rule, root, miss] : _stepper->misses())
            // Once such a rule has done its work, it is no miss that it finds no more.
            if (!rule->isForWholeGraph || !_usedRules.contains(rule))
                _result.misses.push_back(missedIn(_runner._model, *_entry.pass(), *rule, root, miss));
    }

    void noteBugs() { _result.bugs.insert(_result.bugs.end(), _stepper->bugs().begin(), _stepper->bugs().end()); }

    Runner& _runner;
    const PipelineEntry& _entry;
    const Listener& _listen;
    PassResult& _result;
    std::vector<Stage> _stages;
    std::vector<Stage>::const_iterator _stage;
    Calibrator _calibratedWith = nullptr;
    std::optional<Stepper> _stepper;
    std::set<const Rule*> _usedRules;
    /// Only a user's rules, or a user's target, can make a pass go round in circles.
    std::optional<Watchdog> _watchdog;
};

Runner::Runner(Model& model, RunOptions options, SampleProgress progress)
    : _model(model), _options(std::move(options)), _progress(std::move(progress)), _checker(model, _options),
      _mostOperators(model.nodeCount() + _options.growthBudget.operators),
      _bytesLeft(static_cast<std::int64_t>(_options.growthBudget.bytes)) {
    // Expanding compressed weights takes room in proportion to what there is.
    for (const GraphId graph : model.graphs())
        for (const ValueId id : model.valuesOf(graph))
            _bytesLeft += dataSize(model.find(id));
}

const Costs& Runner::costs() {
    if (!_costs)
        _costs = costsOf(_model);
    return *_costs;
}

PassResult Runner::run(const PipelineEntry& entry, const Listener& listen, Recorded recorded) {
    PassResult result{.pass = entry.pass(), .before = costs()};
    if (entry.pass() && entry.pass()->role == Pass::Role::Finishing)
        _skipped.clear();
    if (!entry.isEnabled)
        result.ending = Ending::Stopped;
    else if (entry.edits())
        result.ending = makeEdits(entry, listen, recorded, result);
    else
        result.ending = PassRun(*this, entry, listen, result).run(recorded);
    result.after = costs();
    return result;
}

Ending Runner::makeEdits(const PipelineEntry& entry, const Listener& listen, Recorded recorded, PassResult& result) {
    for (const Shared<Edit>& edit : *entry.edits()) {
        if (isCancelled())
            return Ending::Cancelled;
        if (result.steps == entry.mostSteps)
            return Ending::Stopped;

        const bool isRecorded = result.steps < recorded.steps.size();
        if (const Result<void> fits = isRecorded ? Result<void>() : checkThatEditFits(_model, *edit); !fits) {
            result.refusal = fmt::format("The edit {} at {} no longer fits: {}.", toString(edit->kind),
                                         inQuotes(edit->subject), fits.error().message);
            return Ending::Refused;
        }
        if (!isRecorded && recorded.isComplete)
            return Ending::Stopped;

        Step step = isRecorded ? recorded.steps[result.steps] : Step::fromEdit(*edit, stepAfter(_last));
        ++result.steps;
        if (listen(repeat(std::move(step))) == Flow::Stop)
            return Ending::Stopped;
    }
    return Ending::NothingLeft;
}

Step Runner::repeat(Step step) {
    _last = step.number;
    if (step.isSkipped)
        _skipped.emplace(step.rule(), step.root);
    step.verdict = _checker.follow(step);
    chargeBudgets(step);
    return step;
}

Step Runner::take(const Pass& pass, Proposal proposal) {
    _last = stepAfter(_last);
    const Node& root = _model[proposal.root];
    const auto maker = _makers.find(proposal.root);
    Step step{.number = _last,
              .author = RuleInPass{&pass, proposal.rule},
              .graph = root.graph,
              .root = proposal.root,
              .subject = nameOf(_model, root),
              .cause = maker == _makers.end() ? StepNumber::None : maker->second,
              .footprint = std::move(proposal.rewrite.footprint),
              .roles = std::move(proposal.rewrite.roles),
              .isByHand = _options.byHand.contains(_last),
              .calibration = proposal.rule->calibrate ? _calibration : nullptr};
    if (_options.skip.contains(_last)) {
        _skipped.emplace(proposal.rule, proposal.root);
        step.isSkipped = true;
        step.verdict = Verdict::notChecked("it was skipped");
        return step;
    }
    step.patch = std::move(proposal.rewrite.patch);
    step.state = proposal.rewrite.state;
    step.verdict = _checker.applyAndCheck(step);
    chargeBudgets(step);
    return step;
}

void Runner::chargeBudgets(const Step& step) {
    _costs.reset();
    for (const Change<Value>& change : step.patch.values)
        _bytesLeft -= dataSize(change.after) - dataSize(change.before);
    for (const Change<Node>& change : step.patch.nodes)
        if (!change.before && info(change.after->op).has(Trait::UnrolledPart))
            _makers[change.id] = step.number;
}

RuleSettings Runner::settings() const {
    RuleSettings settings = _options.ruleSettings();
    settings.growthBudget = {_mostOperators - std::min(_model.nodeCount(), _mostOperators),
                             static_cast<std::size_t>(std::max<std::int64_t>(_bytesLeft, 0))};
    settings.calibration = _calibration;
    return settings;
}

} // namespace gs
