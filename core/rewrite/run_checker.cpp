#include "core/rewrite/run_checker.h"

#include "core/verify/compare.h"
#include "core/verify/edit_check.h"
#include "core/verify/model_check.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs {
namespace {

/// Most edits may change the results. These two promise what becomes of them.
auto checkFor(EditKind kind) {
    switch (kind) {
    case EditKind::SetBatch: return checkNewBatch;
    case EditKind::ChannelsLast: return checkTurnedPorts;
    default: return checkEdit;
    }
}

/// Where a law is known not to hold for extreme inputs, a difference counts only if ordinary inputs show one too.
template <class Check>
Verdict checkWithExceptions(const std::set<std::string>& exceptions, CheckOptions options, Check check) {
    Verdict verdict = check(options);
    if (!verdict.isDifferent() || exceptions.empty())
        return verdict;
    options.triesExtremes = false;
    Verdict ordinary = check(options);
    if (ordinary.kind != Verdict::Kind::Agrees)
        return verdict;
    ordinary.reason = fmt::format("but not for {}", fmt::join(exceptions, " or "));
    return ordinary;
}

std::set<std::string> exceptionsOf(const Step& step) {
    return step.rule()->exception.empty() ? std::set<std::string>() : std::set{step.rule()->exception};
}

} // namespace

RunChecker::RunChecker(Model& model, const RunOptions& options)
    : _model(model), _options(options), _check(options.checkOptions()) {
    if (_options.verifies)
        _check.budget = budgetFor(model, _check.budget);
}

Verdict RunChecker::applyAndCheck(const Step& step) {
    if (!_options.verifies) {
        applyRuleStep(step);
        return Verdict::checksTurnedOff();
    }
    if (_knownValues.empty() && !_options.feed.empty())
        _knownValues = record(_model, _model.mainGraph(), feedFor(_model), _check.budget);

    const StepCheck check(_model, step.patch, step.footprint);
    applyRuleStep(step);
    Verdict verdict = checkWithExceptions(exceptionsOf(step), _check, [&](const CheckOptions& options) {
        return check.finish(_model, options, _knownValues);
    });
    if (verdict.kind == Verdict::Kind::InputsDoNotFit)
        verdict = mergeVerdicts(verdict, _samples.recheck(check, _model, _check));
    forgetRemovedValues(step.patch);
    return verdict;
}

Verdict RunChecker::follow(const Step& step) {
    if (step.isEdit())
        return followEdit(step);
    applyRuleStep(step);
    forgetRemovedValues(step.patch);
    return step.verdict;
}

void RunChecker::applyRuleStep(const Step& step) {
    Stretch& stretch = _stretches.back();
    if (!stretch.hasSteps && _stretches.size() > 1)
        stretch.start = share(_model);
    stretch.hasSteps = true;
    stretch.exceptions.merge(exceptionsOf(step));
    if (step.state == State::Reset)
        stretch.resets = Resets::Yes;
    _model.apply(step.patch);
}

Verdict RunChecker::followEdit(const Step& step) {
    if (!_options.verifies) {
        _model.apply(step.patch);
        return step.verdict.isPending() ? Verdict::checksTurnedOff() : step.verdict;
    }
    const bool endsStretch = _stretches.back().hasSteps;
    const Shared<Model> before = endsStretch || step.verdict.isPending() ? share(_model) : nullptr;
    if (endsStretch)
        _stretches.back().end = before;
    _stretches.emplace_back();
    _knownValues.clear();
    _samples = {};
    _model.apply(step.patch);

    const auto check = checkFor(std::get<EditKind>(step.author));
    Verdict verdict = step.verdict.isPending() ? check(*before, _model, _check, feedFor(_model)) : step.verdict;
    if (!_gravestEdit || verdict.gravity() > _gravestEdit->gravity()) {
        _gravestEdit = verdict;
        if (!verdict.holds())
            _gravestEdit->reason = fmt::format("in step {}, {}", toCount(step.number), verdict.reason);
    }
    return verdict;
}

void RunChecker::forgetRemovedValues(const Patch& patch) {
    for (const Change<Value>& change : patch.values)
        if (!change.after)
            _knownValues.erase(change.id);
}

Verdict RunChecker::checkWholeModel(const Model& original, const SampleProgress& progress) const {
    if (!_options.verifies)
        return Verdict::checksTurnedOff();
    Verdict verdict = checkStretches(original);
    if (_options.feed.empty() && !_options.leastSnr)
        return verdict;

    // Each stretch must agree on all the data. The figures are those of the last.
    const Stretch& last = _stretches.back();
    for (const Stretch& stretch : _stretches)
        if (stretch.hasSteps || _stretches.size() == 1)
            verdict = withFiguresOf(verdict, measure(stretch.start ? *stretch.start : original,
                                                     stretch.end ? *stretch.end : _model, stretch.resets, progress));
    // What edits have changed is measured against the original, if that still takes the data.
    const bool takesSameInputs = std::ranges::all_of(_model[_model.mainGraph()].inputs, [&](ValueId input) {
        return original.find(input) && !original.producer(input) && original[input].type == _model[input].type;
    });
    if (_gravestEdit && takesSameInputs && (!last.hasSteps || _gravestEdit->kind != Verdict::Kind::Same)) {
        Verdict measured = measureSideBySide(Pairing::ofRun(original, _model, original.mainGraph()),
                                             _options.workloadFor(original, progress), _check, nullptr);
        if (measured.approximates() || measured.isDifferent()) {
            measured.kind = Verdict::Kind::DiffersAsEdited;
            measured.reason = "the edits change the results on the data";
            measured.error = 0;
        }
        verdict = withFiguresOf(verdict, measured);
    }
    return verdict;
}

Verdict RunChecker::measure(const Model& start, const Model& end, Resets resets, const SampleProgress& progress) const {
    const auto judge = [&](const Feed& sample) { return checkModel(start, end, resets, _check, sample); };
    return measureSideBySide(Pairing::ofRun(start, end, start.mainGraph()), _options.workloadFor(start, progress),
                             _check, judge);
}

Verdict RunChecker::checkStretches(const Model& original) const {
    std::optional<Verdict> gravest = _gravestEdit;
    for (const Stretch& stretch : _stretches) {
        if (!stretch.hasSteps && _gravestEdit)
            continue;
        const Model& start = stretch.start ? *stretch.start : original;
        const Model& end = stretch.end ? *stretch.end : _model;

        Verdict verdict = checkWithExceptions(stretch.exceptions, _check, [&](const CheckOptions& options) {
            return checkModel(start, end, stretch.resets, options, feedFor(start));
        });
        if (!gravest || verdict.gravity() > gravest->gravity())
            gravest = std::move(verdict);
    }
    return *gravest;
}

} // namespace gs
