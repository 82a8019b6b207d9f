#pragma once

#include "core/rewrite/snapshots.h"
#include "views/document/job.h"
#include "views/document/selection.h"
#include "views/document/workspace.h"

#include <QTimer>

namespace gs::views {

/// An open model, its futures, and the user's place in one of them. A worker runs the plan ahead on a copy of the
/// model, so stepping only moves the cursor. Panels show this and ask it to act, and know nothing of each other.
class Document : public QObject {
    Q_OBJECT

public:
    /// Where the cursor is to go, as soon as the worker has got that far. A breakpoint stops it on the way.
    enum class Goal : std::uint8_t { NextStep, PastGroup, End, FirstDifference };

    Document();

    /// The graph of a lesson or of the playground is nothing to lose.
    enum class Purpose : bool { Work, Study };

    /// `file` is the model's or the workspace's.
    void load(Workspace workspace, std::filesystem::path file, Purpose purpose = Purpose::Work);
    bool isForStudy() const { return _purpose == Purpose::Study; }
    /// Without a viewpoint.
    Workspace workspace() const;
    /// Counts the changes that are worth saving. Moving the cursor is none.
    std::size_t revision() const { return _revision; }
    bool isLoaded() const { return _original != nullptr; }
    const std::filesystem::path& file() const { return _file; }
    /// Of the model's file.
    QString name() const;
    Format format() const { return _format; }
    /// From reading the file.
    const Notices& notices() const { return _notices; }
    const Shared<Model>& original() const { return _original; }
    const Costs& originalCosts() const { return _originalCosts; }
    /// As it is at the cursor.
    const Model& model() const { return _timeline.model(); }
    /// The same for work on other threads, which all share one copy.
    const Shared<Model>& snapshot() const;

    const std::vector<Branch>& branches() const { return _branches; }
    const Branch& branch() const { return _branches[_current]; }
    const Plan& plan() const { return branch().plan; }
    /// Goes on in a new future. The cursor goes to `target`, or else stays, as far as the two futures share their past.
    void changePlan(Plan plan, const QString& label, std::optional<StepNumber> target = {});
    /// Only lists a future, which is run once the user goes there.
    void offerBranch(Plan plan, const QString& label);
    void showComparison(Comparison comparison, const QString& label);
    void switchTo(std::size_t index);
    /// Makes it the next step, in a new future. It must be an edit of the model at the cursor.
    void make(Edit edit);

    bool canUndo() const {
        return currentStep() || std::ranges::count(_history.past, place()) < std::ssize(_history.past);
    }
    bool canRedo() const { return !_history.undone.empty(); }
    void undo();
    void redo();

    std::size_t stepCount() const { return branch().line.size(); }
    const Step& step(StepNumber number) const { return _timeline[branch().line[toCount(number) - 1]]; }
    /// Those after `from`, up to `to`.
    std::vector<const Step*> steps(StepNumber from, StepNumber to) const;
    const std::vector<PassResult>& results() const { return branch().results; }
    bool hasAllSteps() const { return branch().comparison || results().size() == plan().pipeline.size(); }
    bool isWorking() const { return _isWorking; }
    /// Steps have arrived that the cursor and the panels have yet to hear of.
    bool isHoldingNews() const { return _progressTimer.isActive(); }
    void stop();

    StepNumber position() const { return _position; }
    /// The one that led to the cursor. Null at the original.
    const Step* currentStep() const { return _position == StepNumber::None ? nullptr : &step(_position); }
    /// Null if there is none, or it is not known yet.
    const Step* nextStep() const {
        return toCount(_position) < stepCount() ? &step(StepNumber{toCount(_position) + 1}) : nullptr;
    }
    /// The first, up to the cursor, of which the predicate holds.
    const Step* findStep(const std::function<bool(const Step&)>& holds) const;
    bool canAdvance() const;
    void advance(Goal goal);
    void stepBack();
    /// Waits for the step if it is not known yet.
    void seek(StepNumber number);
    /// The same as part of the move before it, so that one undo takes both back.
    void seekOn(StepNumber number);

    /// Goes to the later of two points, and shows all that changed since the earlier.
    void showSpan(StepNumber one, StepNumber other);
    /// Where the change that is shown starts. Unless a span is shown, that is the step before the cursor.
    StepNumber base() const { return _base; }
    bool showsSpan() const { return _span.has_value(); }
    const Patch& shownPatch() const;
    /// The model as it is on one side of that change.
    Overlay view(Side side) const;

    const std::vector<Breakpoint>& breakpoints() const { return _breakpoints; }
    bool hasBreakpoint(const Breakpoint& breakpoint) const { return std::ranges::count(_breakpoints, breakpoint) > 0; }
    void toggleBreakpoint(const Breakpoint& breakpoint);

    GraphId shownGraph() const { return _shownGraph; }
    void showGraph(GraphId graph);
    const Selection& selection() const { return _selection; }
    void select(Selection selection);
    /// Selects it, and brings it into view.
    void reveal(Selection selection);

Q_SIGNALS:
    void loaded();
    void revised();
    /// The document is in another future.
    void replanned();
    /// There are new steps, results or futures, or the worker has stopped.
    void progressed();
    void moved();
    /// A step that was known before has its verdict now.
    void checked();
    void breakpointsChanged();
    void graphChanged();
    void selectionChanged();
    void revealed();
    /// Why a run stopped where it did.
    void told(const QString& message);

private:
    Place place() const { return {_current, _position}; }
    void remember();
    void goTo(Place target);
    void revise();
    void takeStep(Step step);
    Branch& current() { return _branches[_current]; }
    /// `plan` may lose the steps that it skips or makes by hand.
    SharedPast partingOf(Plan& plan) const;
    std::size_t futureFor(Plan plan, const QString& label, SharedPast parting);
    void enter(std::size_t index, StepNumber target);
    void startWorker();
    void noteProgress();
    void pursueGoals();
    bool isReached(Goal goal, std::size_t number) const;
    const Breakpoint* breakpointAt(std::size_t number) const;
    void moveTo(StepNumber number, std::optional<StepNumber> base = {});

    Shared<Model> _original;
    std::filesystem::path _file;
    Purpose _purpose = Purpose::Work;
    std::string _name;
    Format _format = Format::Text;
    Notices _notices;
    Costs _originalCosts;

    Timeline _timeline{Model()};
    mutable Snapshots _snapshots;
    mutable Shared<Model> _snapshot;
    std::vector<Branch> _branches{1};
    std::size_t _current = 0;
    History _history;
    std::size_t _revision = 0;

    StepNumber _position = StepNumber::None;
    StepNumber _base = StepNumber::None;
    std::optional<Patch> _span;
    std::optional<StepNumber> _sought;
    std::deque<Goal> _goals;
    std::vector<Breakpoint> _breakpoints;
    GraphId _shownGraph;
    Selection _selection;

    bool _isWorking = false;
    QTimer _progressTimer;
    Job _worker;
};

} // namespace gs::views
