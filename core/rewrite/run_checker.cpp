#include "core/rewrite/run_checker.h"

#include "core/verify/compare.h"
#include "core/verify/edit_check.h"
#include "core/verify/model_check.h"

namespace gs {

RunChecker::RunChecker(Model& model, const RunOptions& options)
    : _model(model), _verifies(options.verifies), _check(options.checkOptions()), _feed(options.feed) {
    if (_verifies)
        _check.budget = budgetFor(model, _check.budget);
}

Verdict RunChecker::applyAndCheck(const Step& step) {
    if (!_verifies) {
        applyRuleStep(step);
        return Verdict::checksTurnedOff();
    }
    if (_knownValues.empty() && !_feed.empty())
        _knownValues = record(_model, _model.mainGraph(), feedFor(_model), _check.budget);

    const StepCheck check(_model, step.patch, step.footprint);
    applyRuleStep(step);
    Verdict verdict = check.finish(_model, _check, _knownValues);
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
    stretch.hasResetState |= step.state == State::Reset;
    _model.apply(step.patch);
}

Verdict RunChecker::followEdit(const Step& step) {
    if (!_verifies) {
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

    const auto check = std::get<EditKind>(step.author) == EditKind::SetBatch ? checkNewBatch : checkEdit;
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

Verdict RunChecker::checkWholeModel(const Model& original) const {
    if (!_verifies)
        return Verdict::checksTurnedOff();
    std::optional<Verdict> gravest = _gravestEdit;
    for (const Stretch& stretch : _stretches) {
        if (!stretch.hasSteps && _gravestEdit)
            continue;
        const Model& start = stretch.start ? *stretch.start : original;
        const Model& end = stretch.end ? *stretch.end : _model;
        const Resets resets = stretch.hasResetState ? Resets::Yes : Resets::No;
        Verdict verdict = checkModel(start, end, resets, _check, feedFor(start));
        if (!gravest || verdict.gravity() > gravest->gravity())
            gravest = std::move(verdict);
    }
    return *gravest;
}

} // namespace gs
