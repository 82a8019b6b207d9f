#include "core/debugger/debugger.h"

#include "core/base/overloaded.h"
#include "core/base/words.h"
#include "core/debugger/forking.h"

#include <algorithm>

namespace gs {
namespace {

/// The label reads "Set attribute conv1", for example.
std::string labelOfEdit(const Step& edit) {
    std::string label(edit.name());
    std::ranges::replace(label, '-', ' ');
    label[0] = static_cast<char>(std::toupper(label[0]));
    return label + ' ' + shortenText(edit.subject, 40);
}

} // namespace

void Debugger::load(Workspace workspace) {
    _cursor = Cursor(workspace.original, std::move(workspace.steps));
    _source = workspace;
    _originalCosts = costsOf(*original());
    _branches = std::move(workspace.branches);
    _comparisons = std::move(workspace.comparisons);
    _breakpoints = std::move(workspace.breakpoints);
    _history = std::move(workspace.history);
    _revision = 0;
    enter(workspace.place);
    announce(Event::Loaded);
}

Workspace Debugger::workspace() const {
    const std::deque<Timeline::Entry>& entries = _cursor.timeline().entries();
    return {_source, {entries.begin(), entries.end()}, _branches, _comparisons, _place, _history, _breakpoints};
}

ExportRequest Debugger::requestExport(Format format) const {
    RunGoal goal{.finishingPass = finishingPassFor(format, _registry)};
    if (!currentStep() && !plan().options.leastSnr)
        goal.knownVerdict = Verdict::notChecked("nothing was rewritten");
    else if (!nextStep())
        goal.knownVerdict = branch().verdict;
    return {original(), ResolvedPlan::forReplay(branch(), line().copyUpTo(position())), std::move(goal), format};
}

void Debugger::noteRevision() {
    ++_revision;
    announce(Event::Revised);
}

// Branches.

BranchId Debugger::findOrAddBranch(Branch branch) {
    for (const BranchId id : _branches.ids())
        if (_branches[id].plan == branch.plan)
            return id;
    return _branches.add(std::move(branch));
}

void Debugger::changePlan(Plan plan, std::string label, std::optional<StepNumber> target) {
    plan.options.forgetStepsAfter(findSharedPast(branch(), plan).lastMeantStep);
    fork(std::move(plan), std::move(label), target);
}

void Debugger::changeSteps(Plan plan, std::string label) {
    fork(std::move(plan), std::move(label), std::nullopt);
}

void Debugger::fork(Plan plan, std::string label, std::optional<StepNumber> target) {
    _history.remember(_place);
    noteRevision();
    const SharedPast past = findSharedPast(branch(), plan);
    Branch forked = forkWithPlan(branch(), std::move(plan), past);
    forked.label = std::move(label);
    enter({findOrAddBranch(std::move(forked)), target.value_or(std::min(position(), past.lastStep))});
}

void Debugger::offerBranch(Plan plan, std::string label) {
    findOrAddBranch({std::move(label), std::move(plan)});
    announce(Event::Progressed);
}

void Debugger::make(Edit edit) {
    _history.remember(_place);
    noteRevision();
    const bool followsOwnEdit =
        currentStep() && currentStep()->isEdit() && branch().label == labelOfEdit(*currentStep());
    const bool dropsLaterEdit = nextStep() && nextStep()->isEdit();
    _branches[_place.branch].isSuperseded |= followsOwnEdit && !dropsLaterEdit;

    // The fork must see the edited model, to tell which passes have work again.
    Timeline& timeline = _cursor.timeline();
    const Timeline::Point before = timeline.cursor();
    const Timeline::Point after = timeline.add(before, Step::fromEdit(edit, stepAfter(position())));
    timeline.seek(after);
    Branch forked = forkWithEdit(branch(), position(), share(std::move(edit)), timeline.model());
    timeline.seek(before);

    forked.label = labelOfEdit(timeline[after]);
    forked.line.push_back(after);
    enter({_branches.add(std::move(forked)), stepAfter(position())});
}

/// The cursor goes to the first step in which the two branches part, unless it is before that.
void Debugger::switchTo(BranchId target) {
    _history.remember(_place);
    const std::vector<Timeline::Point>& otherLine = _branches[target].line;
    const auto shared =
        static_cast<std::size_t>(std::ranges::mismatch(otherLine, branch().line).in1 - otherLine.begin());
    // Branches that differ only in their checks share no point, though their steps are alike.
    enter({target, shared == 0 ? position() : std::min(position(), StepNumber{shared + 1})});
}

void Debugger::addComparison(Comparison comparison) {
    switchTo(_comparisons.add(share(std::move(comparison))));
}

void Debugger::switchTo(ComparisonId target) {
    _history.remember(_place);
    enter({_place.branch, StepNumber::None, target});
}

void Debugger::enter(Place target) {
    cancelRun();
    _travel.clear();
    _place = {target.branch, StepNumber::None, target.comparison};
    _isWorking = !branch().verdict && !comparison();
    _cursor.moveTo(branch(), StepNumber::None, StepNumber::None);
    announce(Event::Replanned);

    if (comparison()) {
        _cursor.showComparison(*comparison());
        announce(Event::Moved);
        return;
    }
    if (target.position > branch().lastStep())
        _travel.seek(target.position);
    const StepNumber known = std::min(target.position, branch().lastStep());
    moveCursor(known, stepBefore(known));
    if (_isWorking)
        resumeRun();
    else
        _travel.clear();
}

// The run.

void Debugger::resumeRun() {
    _isWorking = true;
    _samples = {};
    startRun({original(), ResolvedPlan::forResume(branch(), line().copyUpTo(branch().lastStep()))});
}

void Debugger::startRun(BranchRun run) {
    std::move(run).perform({}, [this](RunUpdate update) { take(std::move(update)); });
    catchUp();
}

void Debugger::take(RunUpdate update) {
    Branch& current = _branches[_place.branch];
    const Overloaded takeEach{
        [&](Step& step) { takeStep(std::move(step)); },
        [&](std::vector<PassResult>& results) {
            current.results = std::move(results);
            announce(Event::Progressed);
        },
        [&](SampleCount samples) { _samples = samples; },
        [&](Verdict& verdict) {
            current.verdict = std::move(verdict);
            _isWorking = false;
        },
    };
    std::visit(takeEach, update);
}

void Debugger::takeStep(Step step) {
    // Any samples before the step were those of a calibration.
    _samples = {};
    Branch& current = _branches[_place.branch];
    if (step.number > current.lastStep()) {
        current.line.push_back(_cursor.timeline().add(current.pointAfter(current.lastStep()), std::move(step)));
        return;
    }
    _cursor.timeline().setVerdict(current.pointAfter(step.number), std::move(step.verdict));
    announce(Event::Checked);
}

void Debugger::catchUp() {
    announce(Event::Progressed);
    makeWaitingMoves();
}

void Debugger::stop() {
    _travel.clear();
    cancelRun();
    _isWorking = false;
    announce(Event::Progressed);
}

// The cursor.

const Step* Debugger::findStep(const std::function<bool(const Step&)>& holds) const {
    for (StepNumber number{1}; number <= position(); number = stepAfter(number))
        if (holds(step(number)))
            return &step(number);
    return nullptr;
}

bool Debugger::canAdvance() const {
    if (!isLoaded() || comparison())
        return false;
    return !isAtEnd() || showsChange() || (!branch().verdict && !_isWorking);
}

void Debugger::advance(Goal goal) {
    if (comparison())
        return;
    if (!_isWorking && !branch().verdict)
        resumeRun();
    _history.remember(_place);
    _travel.add(goal);
    makeWaitingMoves();
}

void Debugger::seek(StepNumber number) {
    if (number != position() || comparison())
        _history.remember(_place);
    seekOn(number);
}

void Debugger::seekOn(StepNumber number) {
    if (comparison()) {
        enter({_place.branch, number});
        return;
    }
    _travel.seek(number);
    if (number == position() && base() != stepBefore(number))
        moveCursor(number, stepBefore(number));
    makeWaitingMoves();
}

void Debugger::showSpan(StepNumber one, StepNumber other) {
    if (comparison())
        return;
    const StepNumber later = std::max(one, other);
    _travel.clear();
    if (later != position())
        _history.remember(_place);
    moveCursor(later, std::min({one, other, stepBefore(later)}));
}

void Debugger::showResult() {
    if (!isAtEnd())
        _history.remember(_place);
    if (comparison())
        enter({_place.branch});
    if (!_isWorking && !hasAllSteps())
        resumeRun();
    _travel.seekResult();
    makeWaitingMoves();
}

void Debugger::makeWaitingMoves() {
    while (const std::optional<Travel::Move> move = _travel.takeMove(line(), position(), _breakpoints)) {
        const StepNumber start = move->reachesResult ? move->target : stepBefore(move->target);
        if (move->target != position() || (move->reachesResult && start != base()))
            moveCursor(move->target, start);
        if (!move->remark.empty())
            tell(move->remark);
    }
}

void Debugger::moveCursor(StepNumber position, StepNumber base) {
    _place.position = position;
    _cursor.moveTo(branch(), position, base);
    announce(Event::Moved);
}

Overlay Debugger::view(Side side) const {
    return side == Side::Before ? Overlay(model(), shownPatch(), side) : Overlay(model());
}

// Undo, and breakpoints.

void Debugger::undo() {
    if (canUndo())
        goTo(_history.undo(_place));
}

void Debugger::redo() {
    if (canRedo())
        goTo(_history.redo(_place));
}

void Debugger::goTo(Place target) {
    if (target.branch == _place.branch && !target.comparison) {
        seekOn(target.position);
        return;
    }
    enter(target);
    noteRevision();
}

bool Debugger::hasBreakpoint(const Breakpoint& breakpoint) const {
    return std::ranges::count(_breakpoints, breakpoint) > 0;
}

void Debugger::toggleBreakpoint(Breakpoint breakpoint) {
    if (hasBreakpoint(breakpoint))
        std::erase(_breakpoints, breakpoint);
    else
        _breakpoints.push_back(std::move(breakpoint));
    announce(Event::BreakpointsChanged);
    noteRevision();
}

} // namespace gs
