// The part of Document that keeps the user's place.
#include "views/document/document.h"

namespace gs::views {

std::vector<const Step*> Document::steps(StepNumber from, StepNumber to) const {
    std::vector<const Step*> between;
    for (std::size_t number = toCount(from) + 1; number <= toCount(to); ++number)
        between.push_back(&step(StepNumber{number}));
    return between;
}

const Step* Document::findStep(const std::function<bool(const Step&)>& holds) const {
    for (const Timeline::Point point : std::span(branch().line).first(toCount(_position)))
        if (holds(_timeline[point]))
            return &_timeline[point];
    return nullptr;
}

bool Document::canAdvance() const {
    return isLoaded() && (nextStep() || !hasAllSteps() || (!branch().verdict && !_isWorking));
}

void Document::advance(Goal goal) {
    if (!_isWorking && !branch().verdict)
        startWorker();
    remember();
    _goals.push_back(goal);
    pursueGoals();
}

bool Document::isReached(Goal goal, std::size_t number) const {
    const Step& taken = step(StepNumber{number});
    if (goal == Goal::PastGroup)
        return number < stepCount() &&
               step(StepNumber{number + 1}).cause != (taken.cause == StepNumber::None ? taken.number : taken.cause);
    return goal == Goal::NextStep || (goal == Goal::FirstDifference && taken.verdict.isDifferent());
}

const Breakpoint* Document::breakpointAt(std::size_t number) const {
    const auto found = std::ranges::find_if(_breakpoints, [&](const Breakpoint& breakpoint) {
        return breakpoint.stopsAt(step(StepNumber{number}), number > 1 ? &step(StepNumber{number - 1}) : nullptr);
    });
    return found == _breakpoints.end() ? nullptr : &*found;
}

void Document::pursueGoals() {
    if (_sought && toCount(*_sought) > stepCount() && !hasAllSteps())
        return;
    if (_sought)
        moveTo(std::min(*std::exchange(_sought, std::nullopt), StepNumber{stepCount()}));
    while (!_goals.empty()) {
        const Goal goal = _goals.front();
        std::size_t last = toCount(_position);
        bool hasArrived = false;
        const Breakpoint* hit = nullptr;
        while (last < stepCount() && !hasArrived && !hit) {
            hasArrived = isReached(goal, ++last);
            hit = breakpointAt(last);
        }
        if (!hasArrived && !hit && !hasAllSteps())
            return;
        _goals.pop_front();
        if (StepNumber{last} != _position)
            moveTo(StepNumber{last});
        if (hit && !hasArrived)
            Q_EMIT told("Stopped at a breakpoint: " + hit->label());
        else if (!hasArrived && goal == Goal::FirstDifference)
            Q_EMIT told("No step differs from here to the end.");
    }
}

void Document::stepBack() {
    if (_position != StepNumber::None)
        seek(StepNumber{toCount(_position) - 1});
}

void Document::seek(StepNumber number) {
    if (number != _position)
        remember();
    seekOn(number);
}

void Document::seekOn(StepNumber number) {
    _goals.clear();
    _sought = number == _position && !_span ? std::nullopt : std::optional(number);
    pursueGoals();
}

void Document::showSpan(StepNumber one, StepNumber other) {
    _goals.clear();
    _sought.reset();
    if (std::max(one, other) != _position)
        remember();
    moveTo(std::max(one, other), std::min(one, other));
}

void Document::moveTo(StepNumber number, std::optional<StepNumber> base) {
    _position = number;
    _snapshot = number == StepNumber::None ? _original : nullptr;
    _timeline.seek(number == StepNumber::None ? Timeline::Point() : branch().line[toCount(number) - 1]);
    _base = StepNumber{std::max<std::size_t>(toCount(number), 1) - 1};
    _span.reset();
    if (base && *base < _base) {
        _base = *base;
        std::vector<const Patch*> patches;
        for (const Step* between : steps(_base, number))
            patches.push_back(&between->patch);
        _span = composePatches(patches);
    }
    if (currentStep() && !_span)
        _shownGraph = currentStep()->graph;
    if (!model().find(_shownGraph))
        _shownGraph = model().graphs()[0];
    _selection.side = Side::After;
    std::erase_if(_selection.others, [&](NodeId id) { return !model().find(id); });
    _selection.reader.reset();
    if (!_selection.pass && !_selection.block && !model().find(_selection.node) && !model().find(_selection.tensor))
        _selection = {};
    Q_EMIT moved();
    Q_EMIT selectionChanged();
}

const Shared<Model>& Document::snapshot() const {
    if (!_snapshot)
        _snapshot = _snapshots.atCursorOf(_timeline);
    return _snapshot;
}

const Patch& Document::shownPatch() const {
    static const Patch nothing;
    return _span ? *_span : currentStep() ? currentStep()->patch : nothing;
}

Overlay Document::view(Side side) const {
    return side == Side::Before ? Overlay(model(), shownPatch(), side) : Overlay(model());
}

void Document::toggleBreakpoint(const Breakpoint& breakpoint) {
    if (std::erase(_breakpoints, Breakpoint(breakpoint)) == 0)
        _breakpoints.push_back(breakpoint);
    Q_EMIT breakpointsChanged();
    revise();
}

void Document::showGraph(GraphId graph) {
    if (graph == _shownGraph || !model().find(graph))
        return;
    _shownGraph = graph;
    select({.pass = _selection.pass});
    Q_EMIT graphChanged();
}

void Document::select(Selection selection) {
    if (std::exchange(_selection, selection) != selection)
        Q_EMIT selectionChanged();
}

void Document::reveal(Selection selection) {
    const Overlay shown = view(selection.side);
    if (!shown.find(selection.node) && !shown.find(selection.tensor))
        return;
    showGraph(selection.node ? shown[selection.node].graph : shown[selection.tensor].graph);
    select(selection);
    Q_EMIT revealed();
}

} // namespace gs::views
