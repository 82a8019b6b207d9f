#include "core/rewrite/run_checker.h"

#include "core/data/real_values.h"
#include "core/ops/cone.h"
#include "core/ops/state_ports.h"
#include "core/verify/compare.h"
#include "core/verify/edit_check.h"
#include "core/verify/model_check.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs {
namespace {

/// Most edits may change the results. These promise what becomes of them.
auto checkFor(EditKind kind) {
    switch (kind) {
    case EditKind::SetBatch: return checkNewBatch;
    case EditKind::ChannelsLast: return checkTurnedPorts;
    case EditKind::KeepSignature: return checkKeptSignature;
    case EditKind::Pin: return checkPinnedInput;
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
    learnValues();

    const StepCheck check(_model, step.patch, step.footprint, step.fidelity());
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
    // Each lossy step is measured on values that none has touched.
    if (_options.verifies && !step.fidelity().isExact())
        learnValues();
    applyRuleStep(step);
    forgetRemovedValues(step.patch);
    return step.verdict;
}

void RunChecker::learnValues() {
    if (!_knownValues.empty() || _options.feed.empty())
        return;
    Feed feed = feedFor(_model);
    for (const StatePorts& state : statePortsOf(_model, _model.mainGraph()))
        capture([&] { feed.try_emplace(state.input, realZerosFor(_model[state.input])); });
    _knownValues = record(_model, _model.mainGraph(), std::move(feed), _check.budget);
}

void RunChecker::applyRuleStep(const Step& step) {
    const Fidelity::Kind fidelity = step.fidelity().kind;
    if (Stretch& last = _stretches.back();
        _options.verifies && last.hasSteps && last.fidelity == Fidelity::Kind::Exact && fidelity != last.fidelity) {
        last.end = share(_model);
        _stretches.push_back({.start = last.end});
    }
    Stretch& stretch = _stretches.back();
    if (!stretch.start && _stretches.size() > 1)
        stretch.start = share(_model);
    stretch.hasSteps = true;
    stretch.fidelity = std::max(stretch.fidelity, fidelity);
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
    std::optional<Verdict> verdict = checkExactStretches(original);
    const auto add = [&](const Verdict& measured) { verdict = verdict ? withFiguresOf(*verdict, measured) : measured; };

    // Each stretch must keep its promise on all the data. The figures are those of the last.
    const bool wantsFigures = !_options.feed.empty() || _options.leastSnr;
    bool hasLoss = false;
    for (const Stretch& stretch : _stretches) {
        hasLoss |= stretch.fidelity == Fidelity::Kind::Lossy;
        if (stretch.fidelity != Fidelity::Kind::Exact || (wantsFigures && (stretch.hasSteps || _stretches.size() == 1)))
            add(measure(stretch, original, progress));
    }
    if (const std::optional<Verdict> edited = wantsFigures || hasLoss ? measureEdits(original, progress) : std::nullopt)
        add(*edited);
    return *verdict;
}

/// What edits have changed is measured against the original, if that still takes the data.
std::optional<Verdict> RunChecker::measureEdits(const Model& original, const SampleProgress& progress) const {
    const auto isLossy = [](const Stretch& stretch) { return stretch.fidelity == Fidelity::Kind::Lossy; };
    const bool hasLoss = std::ranges::any_of(_stretches, isLossy);
    const bool takesSameInputs = std::ranges::all_of(_model[_model.mainGraph()].inputs, [&](ValueId input) {
        return original.find(input) && original[input].graph == original.mainGraph() && !original.producer(input) &&
               original[input].type.shape == _model[input].type.shape &&
               (hasLoss || original[input].type == _model[input].type);
    });
    const Stretch& last = _stretches.back();
    const bool lastTellsAll = last.hasSteps && std::ranges::count_if(_stretches, isLossy) == (isLossy(last) ? 1 : 0);
    if (!_gravestEdit || !takesSameInputs || (lastTellsAll && _gravestEdit->kind == Verdict::Kind::Same))
        return std::nullopt;

    Verdict measured = measureSideBySide(Pairing::ofRun(original, _model, original.mainGraph()),
                                         _options.workloadFor(original, progress), _check, nullptr);
    if ((measured.approximates() && !(hasLoss && _gravestEdit->holds())) || measured.isDifferent()) {
        measured.kind = Verdict::Kind::DiffersAsEdited;
        measured.reason = "the edits change the results on the data";
        measured.error = 0;
    }
    return measured;
}

Verdict RunChecker::measure(const Stretch& stretch, const Model& original, const SampleProgress& progress) const {
    const Model& start = stretch.start ? *stretch.start : original;
    const Model& end = stretch.end ? *stretch.end : _model;
    const Workload workload = _options.workloadFor(start, progress);
    if (stretch.fidelity == Fidelity::Kind::Lossy)
        return measureLossOf(start, end, stretch.resets, workload);

    const auto judge = [&](const Feed& sample) {
        return stretch.fidelity == Fidelity::Kind::Exact ? checkModel(start, end, stretch.resets, _check, sample)
                                                         : Verdict::differs("the results are other real numbers");
    };
    return measureSideBySide(Pairing::ofRun(start, end, start.mainGraph()), workload, _check, judge);
}

/// Rounding adds up in a state, which only a stream shows. Samples with labels are each a case of their own.
Verdict RunChecker::measureLossOf(const Model& start, const Model& end, Resets resets, const Workload& workload) const {
    const Samples samples =
        resets == Resets::No && workload.files.labels.empty() ? Samples::InOneStream : Samples::Apart;
    const auto measureGraph = [&](GraphId graph, const Workload& data) {
        Verdict verdict = measureSideBySide(Pairing::ofRun(start, end, graph), data, _check, nullptr, samples);
        // Other inputs may show the loss that these did not.
        if (verdict.holds())
            verdict.kind = Verdict::Kind::Approximates;
        return verdict;
    };
    Verdict verdict = measureGraph(start.mainGraph(), workload);
    for (const GraphId graph : entriesOf(start)) {
        if (graph == start.mainGraph())
            continue;
        Verdict other = measureGraph(graph, {});
        const bool bothApproximate = other.approximates() && verdict.approximates();
        if (bothApproximate ? other.snr < verdict.snr : other.gravity() > verdict.gravity())
            verdict = std::move(other);
    }
    return verdict;
}

/// The result is empty if the run has neither an edit nor an exact stretch.
std::optional<Verdict> RunChecker::checkExactStretches(const Model& original) const {
    std::optional<Verdict> gravest = _gravestEdit;
    for (const Stretch& stretch : _stretches) {
        if ((!stretch.hasSteps && _gravestEdit) || stretch.fidelity != Fidelity::Kind::Exact)
            continue;
        const Model& start = stretch.start ? *stretch.start : original;
        const Model& end = stretch.end ? *stretch.end : _model;
        Verdict verdict = checkWithExceptions(stretch.exceptions, _check, [&](const CheckOptions& options) {
            return checkModel(start, end, stretch.resets, options, feedFor(start));
        });
        if (!gravest || verdict.gravity() > gravest->gravity())
            gravest = std::move(verdict);
    }
    return gravest;
}

} // namespace gs
