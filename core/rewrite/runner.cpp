#include "core/rewrite/runner.h"

#include "core/base/words.h"
#include "core/rewrite/address.h"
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
    : _model(model), _options(std::move(options)), _costs(costsOf(model)),
      _mostOperators(model.nodeCount() + _options.room.operators),
      _bytesLeft(static_cast<std::int64_t>(_options.room.bytes)) {
    if (_options.verifies)
        _options.check.budget = budgetFor(model, _options.check.budget);
    // Expanding compressed weights takes room in proportion to what there is.
    for (const GraphId graph : model.graphs())
        for (const ValueId id : model.valuesOf(graph))
            _bytesLeft += dataSize(model.find(id));
}

PassResult Runner::run(const PipelineEntry& entry, const Listener& listen) {
    PassResult result{.pass = entry.pass, .before = _costs};
    result.ending = entry.isEnabled ? makeSteps(entry, listen, result) : Ending::Stopped;
    result.after = _costs = result.steps > 0 ? costsOf(_model) : _costs;
    return result;
}

Ending Runner::makeSteps(const PipelineEntry& entry, const Listener& listen, PassResult& result) {
    Pass enabled = *entry.pass;
    std::erase_if(enabled.rules, [&](const Rule* rule) { return _options.disabled.contains(rule); });
    std::optional<Stepper> stepper(std::in_place, _model, enabled, _skipped);
    while (result.steps != entry.mostSteps) {
        if (_options.check.budget.stop.stop_requested())
            return Ending::Cancelled;
        if (toCount(_last) >= limits::steps)
            return Ending::StepBudget;
        if (_model.nodeCount() > _mostOperators)
            return Ending::GrowthBudget;
        const RuleSettings settings{
            _options.state,
            {_mostOperators - _model.nodeCount(), static_cast<std::size_t>(std::max<std::int64_t>(_bytesLeft, 0))}};

        std::optional<Proposal> proposal;
        if (const auto wanted = _options.byHand.find(StepNumber{toCount(_last) + 1}); wanted == _options.byHand.end()) {
            proposal = stepper->next(settings);
        } else if (Result<Proposal> asked = proposeByHand(wanted->second, settings)) {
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

        Step step = take(*entry.pass, std::move(*proposal));
        if (!step.isByHand)
            stepper->revisit(step.patch);
        ++result.steps;
        if (listen(std::move(step)) == Flow::Stop)
            break;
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
    return checkModel(original, _model, _hasResetState ? Resets::Yes : Resets::No, _options.check, _options.feed);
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
    if (_options.verifies && _last > _options.checkedAlready) {
        if (_known.empty() && !_options.feed.empty())
            _known = record(_model, _model.graphs()[0], _options.feed, _options.check.budget);
        check.emplace(_model, step.patch, step.footprint);
    }
    _model.apply(step.patch);
    step.verdict = check ? check->finish(_model, _options.check, _known) : Verdict::notChecked("checks are turned off");
    account(step);
    return step;
}

void Runner::account(const Step& step) {
    _hasResetState |= step.state == State::Reset;
    for (const Change<Value>& change : step.patch.values) {
        _bytesLeft -= dataSize(change.after) - dataSize(change.before);
        if (!change.after)
            _known.erase(change.id);
    }
    for (const Change<Node>& change : step.patch.nodes)
        if (!change.before && codeOf(change.after->op) >= firstOwnCode)
            _makers[change.id] = step.number;
}

} // namespace gs
