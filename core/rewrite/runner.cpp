#include "core/rewrite/runner.h"

#include "core/base/words.h"
#include "core/ir/validation.h"
#include "core/rewrite/address.h"
#include "core/rewrite/watchdog.h"
#include "core/verify/edit_check.h"
#include "core/verify/model_check.h"

namespace gs {
namespace {

std::int64_t dataSize(const Shared<Value>& value) {
    return value && value->data ? static_cast<std::int64_t>(value->data->size()) : 0;
}

} // namespace

void RunOptions::forgetStepsAfter(StepNumber last) {
    skip.erase(skip.upper_bound(last), skip.end());
    byHand.erase(byHand.upper_bound(last), byHand.end());
}

Runner::Runner(Model& model, RunOptions options)
    : _model(model), _options(std::move(options)), _mostOperators(model.nodeCount() + _options.growthBudget.operators),
      _bytesLeft(static_cast<std::int64_t>(_options.growthBudget.bytes)) {
    if (_options.verifies)
        _options.check.budget = budgetFor(model, _options.check.budget);
    // Expanding compressed weights takes room in proportion to what there is.
    for (const GraphId graph : model.graphs())
        for (const ValueId id : model.valuesOf(graph))
            _bytesLeft += dataSize(model.find(id));
}

const Costs& Runner::costs() {
    return _costs ? *_costs : _costs.emplace(costsOf(_model));
}

PassResult Runner::run(const PipelineEntry& entry, const Listener& listen, Recorded recorded) {
    PassResult result{.pass = entry.pass, .before = costs()};
    if (!entry.isEnabled)
        result.ending = Ending::Stopped;
    else
        result.ending = entry.pass == &editPass() ? makeEdits(entry, listen, recorded, result)
                                                  : makeSteps(entry, listen, recorded, result);
    result.after = costs();
    return result;
}

RuleSettings Runner::settings() const {
    return {_options.state,
            {_mostOperators - std::min(_model.nodeCount(), _mostOperators),
             static_cast<std::size_t>(std::max<std::int64_t>(_bytesLeft, 0))}};
}

Runner::Flow Runner::repeat(const Step& recorded, const Listener& listen) {
    Step checked = recorded;
    checked.verdict = follow(recorded);
    return listen(std::move(checked));
}

Ending Runner::makeEdits(const PipelineEntry& entry, const Listener& listen, Recorded recorded, PassResult& result) {
    for (const Shared<Edit>& edit : entry.edits) {
        if (_options.check.budget.stop.stop_requested())
            return Ending::Cancelled;
        if (result.steps == entry.mostSteps)
            return Ending::Stopped;
        const bool isRecorded = result.steps < recorded.steps.size();
        if (const Result<void> fits = isRecorded ? Result<void>() : applyChecked(_model, edit->patch).map([&] {
                _model.revert(edit->patch);
            });
            !fits) {
            result.refusal = fmt::format("The edit {} at {} no longer fits: {}.", edit->rule->name,
                                         inQuotes(edit->subject), fits.error().message);
            return Ending::Refused;
        }
        if (!isRecorded && recorded.isComplete)
            return Ending::Stopped;
        const Step step = isRecorded ? recorded.steps[result.steps] : edit->asStep(StepNumber{toCount(_last) + 1});
        ++result.steps;
        if (repeat(step, listen) == Flow::Stop)
            return Ending::Stopped;
    }
    return Ending::NothingLeft;
}

Ending Runner::makeSteps(const PipelineEntry& entry, const Listener& listen, Recorded recorded, PassResult& result) {
    Pass enabled = *entry.pass;
    std::erase_if(enabled.rules, [&](const Rule* rule) { return _options.disabled.contains(rule); });
    std::optional<Stepper> stepper(std::in_place, _model, enabled, _skipped);
    std::optional<Watchdog> watchdog = enabled.source.empty() ? std::nullopt : std::optional(Watchdog(_model));
    const auto runsAway = [&](const Step& step) {
        result.refusal = watchdog ? watchdog->watch(step).value_or("") : "";
        return !result.refusal.empty();
    };
    // The stepper keeps pace, so that it goes on as it would have in one run.
    for (const Step& step : recorded.steps) {
        if (_options.check.budget.stop.stop_requested())
            return Ending::Cancelled;
        if (step.isByHand)
            stepper.emplace(_model, enabled, _skipped);
        else
            stepper->next(settings());
        ++result.steps;
        if (repeat(step, listen) == Flow::Stop)
            return Ending::Stopped;
        if (runsAway(step))
            return Ending::Refused;
        if (!step.isByHand)
            stepper->revisit(step.patch);
    }
    while (result.steps != entry.mostSteps) {
        if (_options.check.budget.stop.stop_requested())
            return Ending::Cancelled;
        if (toCount(_last) >= limits::steps)
            return Ending::StepBudget;
        if (_model.nodeCount() > _mostOperators)
            return Ending::GrowthBudget;

        std::optional<Proposal> proposal;
        if (const auto wanted = _options.byHand.find(StepNumber{toCount(_last) + 1});
            wanted == _options.byHand.end() || recorded.isComplete) {
            proposal = stepper->next(settings());
        } else if (Result<Proposal> asked = proposeByHand(wanted->second, settings())) {
            proposal = std::move(*asked);
            stepper.emplace(_model, enabled, _skipped);
        } else {
            result.refusal = fmt::format("{} cannot be step {}: {}", wanted->second.rule->name, toCount(wanted->first),
                                         asked.error().message);
            return Ending::Refused;
        }
        if (!proposal) {
            for (const auto& [rule, root, miss] : stepper->misses())
                result.misses.push_back(missedIn(_model, *entry.pass, *rule, root, miss));
            return Ending::NothingLeft;
        }
        if (recorded.isComplete)
            break;

        Step step = take(*entry.pass, std::move(*proposal));
        if (!step.isByHand)
            stepper->revisit(step.patch);
        ++result.steps;
        const bool isEndless = runsAway(step);
        if (listen(std::move(step)) == Flow::Stop)
            break;
        if (isEndless)
            return Ending::Refused;
    }
    return Ending::Stopped;
}

Result<Proposal> Runner::proposeByHand(const HandStep& wanted, const RuleSettings& settings) const {
    GS_TRY(root, nodeAt(_model, wanted.node));
    Outcome outcome = propose(*wanted.rule, _model, root, settings);
    if (!outcome)
        return error("at {}, {}", inQuotes(nameOf(_model, _model[outcome.error().culprit])), outcome.error().reason);
    return Proposal{wanted.rule, root, std::move(*outcome)};
}

Verdict Runner::checkAgainst(const Model& original) const {
    if (!_options.verifies)
        return Verdict::notChecked("checks are turned off");
    std::optional<Verdict> gravest = _gravestEdit;
    for (const Part& part : _parts) {
        if (!part.hasSteps && _parts.size() > 1)
            continue;
        const Model& start = part.start ? *part.start : original;
        Verdict verdict =
            checkModel(start, part.end ? *part.end : _model, part.hasResetState ? Resets::Yes : Resets::No,
                       _options.check, matchFeedToInputs(start, _options.feed));
        if (!gravest || verdict.gravity() > gravest->gravity())
            gravest = std::move(verdict);
    }
    return *gravest;
}

Verdict Runner::follow(const Step& step) {
    _last = step.number;
    if (step.isSkipped)
        _skipped.emplace(step.rule, step.root);
    if (step.isEdit())
        return followEdit(step);
    apply(step);
    forgetRemoved(step.patch);
    return step.verdict;
}

Verdict Runner::followEdit(const Step& step) {
    const bool mustCheck = _options.verifies && step.verdict.isPending;
    if (_options.verifies && (mustCheck || _parts.back().hasSteps))
        _parts.back().end = share(_model);
    apply(step);
    _known.clear();
    _samples = {};
    if (!_options.verifies)
        return step.verdict.isPending ? Verdict::notChecked("checks are turned off") : step.verdict;

    Verdict verdict =
        mustCheck ? checkEdit(*_parts.back().end, _model, _options.check, matchFeedToInputs(_model, _options.feed))
                  : step.verdict;
    if (!_gravestEdit || verdict.gravity() > _gravestEdit->gravity()) {
        _gravestEdit = verdict;
        _gravestEdit->reason = fmt::format("in step {}, {}", toCount(step.number), verdict.reason);
    }
    if (!_parts.back().hasSteps)
        _parts.back() = {};
    _parts.emplace_back();
    return verdict;
}

Step Runner::take(const Pass& pass, Proposal proposal) {
    _last = StepNumber{toCount(_last) + 1};
    const Node& root = _model[proposal.root];
    const auto maker = _makers.find(proposal.root);
    Step step{.number = _last,
              .pass = &pass,
              .rule = proposal.rule,
              .graph = root.graph,
              .root = proposal.root,
              .subject = nameOf(_model, root),
              .cause = maker == _makers.end() ? StepNumber::None : maker->second,
              .footprint = std::move(proposal.rewrite.footprint),
              .roles = std::move(proposal.rewrite.roles),
              .isByHand = _options.byHand.contains(_last)};
    if (_options.skip.contains(_last)) {
        _skipped.emplace(proposal.rule, proposal.root);
        step.isSkipped = true;
        step.verdict = Verdict::notChecked("it was skipped");
        return step;
    }
    step.patch = std::move(proposal.rewrite.patch);
    step.state = proposal.rewrite.state;
    std::optional<StepCheck> check;
    if (_options.verifies) {
        if (_known.empty() && !_options.feed.empty())
            _known =
                record(_model, _model.graphs()[0], matchFeedToInputs(_model, _options.feed), _options.check.budget);
        check.emplace(_model, step.patch, step.footprint);
    }
    apply(step);
    step.verdict = check ? check->finish(_model, _options.check, _known) : Verdict::notChecked("checks are turned off");
    if (check && step.verdict.wantsOtherInputs)
        step.verdict = mergeVerdicts(step.verdict, _samples.recheck(*check, _model, _options.check));
    forgetRemoved(step.patch);
    return step;
}

void Runner::forgetRemoved(const Patch& patch) {
    for (const Change<Value>& change : patch.values)
        if (!change.after)
            _known.erase(change.id);
}

void Runner::apply(const Step& step) {
    if (Part& part = _parts.back(); !step.isEdit()) {
        if (!std::exchange(part.hasSteps, true) && _parts.size() > 1)
            part.start = share(_model);
        part.hasResetState |= step.state == State::Reset;
    }
    _model.apply(step.patch);
    _costs.reset();
    for (const Change<Value>& change : step.patch.values)
        _bytesLeft -= dataSize(change.after) - dataSize(change.before);
    for (const Change<Node>& change : step.patch.nodes)
        if (!change.before && isOwn(change.after->op))
            _makers[change.id] = step.number;
}

} // namespace gs
