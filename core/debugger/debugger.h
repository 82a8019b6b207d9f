#pragma once

#include "core/debugger/branch_run.h"
#include "core/debugger/cursor.h"
#include "core/debugger/export.h"
#include "core/debugger/travel.h"
#include "core/debugger/workspace.h"

namespace gs {

/// A Debugger holds an open model, its branches, and the user's place in one of them. The plan of that branch runs
/// ahead on a copy of the model, so stepping only moves the cursor.
/// By itself, a Debugger runs each plan to its end at once. A subclass may run it on another thread instead.
class Debugger {
public:
    explicit Debugger(PassRegistry& registry) : _registry(registry) {}
    Debugger(const Debugger&) = delete;
    Debugger& operator=(const Debugger&) = delete;
    virtual ~Debugger() = default;

    PassRegistry& registry() const { return _registry; }

    // The model, and the work on it.
    void load(Workspace workspace);
    bool isLoaded() const { return _source.original != nullptr; }
    const Source& source() const { return _source; }
    const Shared<Model>& original() const { return _source.original; }
    const Costs& originalCosts() const { return _originalCosts; }
    /// The workspace has no viewpoint.
    Workspace workspace() const;
    /// The revision counts the changes that are worth saving. Moving the cursor is no such change.
    std::size_t revision() const { return _revision; }
    /// The request exports the model as it is at the cursor.
    ExportRequest requestExport(Format format) const;

    // Branches.
    const Branches& branches() const { return _branches; }
    const Branch& branch() const { return _branches[_place.branch]; }
    const Plan& plan() const { return branch().plan; }
    /// This goes on in a new branch. Without a target, the cursor stays, as far as the two branches share their past.
    void changePlan(Plan plan, std::string label, std::optional<StepNumber> target = {});
    /// This does the same for a change after which each step still has its number, so that later skips stay.
    void changeSteps(Plan plan, std::string label);
    /// This only lists a branch, which is run once the user goes there.
    void offerBranch(Plan plan, std::string label);
    void switchTo(BranchId target);
    /// The edit becomes the next step, in a new branch. It must have been made on the model at the cursor.
    void make(Edit edit);

    // Comparisons with other files. Any move of the cursor leaves the one that is shown.
    const Indexed<ComparisonId, Shared<Comparison>>& comparisons() const { return _comparisons; }
    /// The result is null unless a comparison is shown.
    const Comparison* comparison() const { return _comparisons.valueAt(_place.comparison).get(); }
    void addComparison(Comparison comparison);
    void switchTo(ComparisonId target);

    // The run of the current branch.
    std::size_t stepCount() const { return branch().line.size(); }
    const Step& step(StepNumber number) const { return line()[number]; }
    /// The result has the steps after `from`, up to `to`.
    std::vector<const Step*> steps(StepNumber from, StepNumber to) const { return line().between(from, to); }
    const std::vector<PassResult>& results() const { return branch().results; }
    bool hasAllSteps() const { return branch().hasAllSteps(); }
    bool isWorking() const { return _isWorking; }
    /// This is how far the check of the whole model has come in a data set.
    SampleCount samples() const { return _samples; }
    void stop();

    // The cursor.
    Place place() const { return _place; }
    StepNumber position() const { return _place.position; }
    /// The current step led to the cursor. It is null at the original.
    const Step* currentStep() const { return line().find(position()); }
    /// The next step is null if there is none, or it is not known yet.
    const Step* nextStep() const { return comparison() ? nullptr : line().find(stepAfter(position())); }
    /// This finds the first step up to the cursor of which the predicate holds.
    const Step* findStep(const std::function<bool(const Step&)>& holds) const;
    bool canAdvance() const;
    void advance(Goal goal);
    void stepBack() { seek(showsResult() ? position() : stepBefore(position())); }
    /// The cursor waits for a step that is not known yet.
    void seek(StepNumber number);
    /// This seeks as a part of the move before it, so that one undo takes both back.
    void seekOn(StepNumber number);
    /// This goes to the later of two points, and shows all that changed since the earlier.
    void showSpan(StepNumber one, StepNumber other);

    /// This goes past the last step, once that is known. No breakpoint stops it.
    void showResult();

    // What is at the cursor.
    const Model& model() const { return _cursor.model(); }
    /// This is the same model for work on other threads, which all share one copy.
    const Shared<Model>& snapshot() const { return _cursor.snapshot(); }
    /// The change that is shown starts here. Unless a span is shown, that is the step before the cursor.
    StepNumber base() const { return _cursor.base(); }
    bool showsSpan() const { return base() < stepBefore(position()); }
    /// The result of a run is the model after its last step, with no change marked in it.
    bool showsResult() const { return currentStep() && base() == position(); }
    bool showsChange() const { return (currentStep() && !showsResult()) || comparison(); }
    /// This tells whether no step is left to make.
    bool isAtEnd() const { return !comparison() && hasAllSteps() && !nextStep(); }
    const Patch& shownPatch() const { return _cursor.shownPatch(); }
    /// This is the model as it is on one side of the change that is shown.
    Overlay view(Side side) const;

    bool canUndo() const { return _history.canUndo(_place); }
    bool canRedo() const { return _history.canRedo(); }
    void undo();
    void redo();

    const std::vector<Breakpoint>& breakpoints() const { return _breakpoints; }
    bool hasBreakpoint(const Breakpoint& breakpoint) const;
    void toggleBreakpoint(Breakpoint breakpoint);

protected:
    enum class Event : std::uint8_t { Loaded, Revised, Replanned, Progressed, Moved, Checked, BreakpointsChanged };

    virtual void announce(Event /*event*/) {}
    /// The remark says why the cursor stopped where it did.
    virtual void tell(const std::string& /*remark*/) {}
    /// Whoever performs the run hands each of its updates to `take`, and calls `catchUp` after some of them.
    virtual void startRun(BranchRun run);
    /// After this, no update of the last run may be handed to `take`.
    virtual void cancelRun() {}

    void take(RunUpdate update);
    /// This announces the progress, and makes the moves that were waiting for it.
    void catchUp();

private:
    StepLine line() const { return {_cursor.timeline(), branch()}; }
    void fork(Plan plan, std::string label, std::optional<StepNumber> target);
    BranchId findOrAddBranch(Branch branch);
    void goTo(Place target);
    void enter(Place target);
    void resumeRun();
    void makeWaitingMoves();
    void moveCursor(StepNumber position, StepNumber base);
    void takeStep(Step step);
    void noteRevision();

    PassRegistry& _registry;
    Source _source;
    Costs _originalCosts;
    Branches _branches = Branches(1);
    Indexed<ComparisonId, Shared<Comparison>> _comparisons;
    std::vector<Breakpoint> _breakpoints;
    History _history;
    Place _place;
    Cursor _cursor;
    Travel _travel;
    std::size_t _revision = 0;
    bool _isWorking = false;
    SampleCount _samples;
};

} // namespace gs
