#include "core/rewrite/runner.h"

#include "core/verify/model_check.h"

namespace gs {
namespace {

std::int64_t dataSize(const Shared<Value>& value) {
    return value && value->data ? static_cast<std::int64_t>(value->data->size()) : 0;
}

} // namespace

std::string_view explain(Ending ending) {
    switch (ending) {
    case Ending::StepBudget: return "it reached the limit of a million steps";
    case Ending::GrowthBudget: return "the model has grown by as many operators as the budget allows";
    case Ending::Cancelled: return "it was cancelled";
    default: return "";
    }
}

Runner::Runner(Model& model, RunOptions options)
    : _model(model), _options(std::move(options)), _mostOperators(model.nodeCount() + _options.room.operators),
      _bytesLeft(static_cast<std::int64_t>(_options.room.bytes)) {
    // Expanding compressed weights takes room in proportion to what there is.
    for (const GraphId graph : model.graphs())
        for (const ValueId id : model.valuesOf(graph))
            _bytesLeft += dataSize(model.find(id));
    if (_options.verifies && !_options.feed.empty())
        _known = record(model, model.graphs()[0], _options.feed, _options.check.budget);
}

PassResult Runner::run(const Pass& pass, const Listener& listen) {
    PassResult result{.pass = &pass};
    const auto end = [&](Ending ending) {
        result.ending = ending;
        return std::move(result);
    };
    Stepper stepper(_model, pass, _skipped);
    for (;; ++result.steps) {
        if (_options.check.budget.stop.stop_requested())
            return end(Ending::Cancelled);
        if (toCount(_last) >= limits::steps)
            return end(Ending::StepBudget);
        if (_model.nodeCount() > _mostOperators)
            return end(Ending::GrowthBudget);
        const Room room{_mostOperators - _model.nodeCount(),
                        static_cast<std::size_t>(std::max<std::int64_t>(_bytesLeft, 0))};
        std::optional<Proposal> proposal = stepper.next({_options.state, room});
        if (!proposal)
            break;
        Step step = take(pass, std::move(*proposal));
        stepper.revisit(step.patch);
        if (listen(std::move(step)) == Flow::Stop) {
            ++result.steps;
            return end(Ending::Stopped);
        }
    }
    for (const auto& [rule, root, miss] : stepper.misses())
        result.misses.push_back({&pass, rule, root, miss.culprit, nameOf(_model, _model[root]),
                                 nameOf(_model, _model[miss.culprit]), miss.reason});
    return result;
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
              .subject = nameOf(_model, root),
              .cause = maker == _makers.end() ? StepNumber::None : maker->second};
    if (_options.skip.contains(_last)) {
        _skipped.emplace(proposal.rule, proposal.root);
        step.isSkipped = true;
        step.verdict = Verdict::notChecked("it was skipped");
        return step;
    }
    step.patch = std::move(proposal.rewrite.patch);
    step.state = proposal.rewrite.state;
    std::optional<StepCheck> check;
    if (_options.verifies && _last > _options.checkedAlready)
        check.emplace(_model, step.patch, proposal.rewrite.footprint);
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
