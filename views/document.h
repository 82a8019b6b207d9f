#pragma once

#include "core/formats/format.h"
#include "core/rewrite/runner.h"
#include "core/rewrite/timeline.h"
#include "views/job.h"

#include <QTimer>

namespace gs::views {

/// A node, or an input or output of a graph.
struct Selection {
    NodeId node;
    ValueId port;
    /// Of the current step.
    Side side = Side::After;

    explicit operator bool() const { return node || port; }
    bool operator==(const Selection&) const = default;
};

/// An open model, its pipeline, and the user's place in it. A worker runs the pipeline ahead on a copy of the model,
/// so stepping only moves the cursor. Panels show this and ask it to act, and know nothing of each other.
class Document : public QObject {
    Q_OBJECT
public:
    /// Where the cursor is to go, as soon as the worker has got that far.
    enum class Goal : std::uint8_t { NextStep, PastGroup, End, FirstDifference };

    Document();

    void load(Opened opened, QString name, std::vector<const Pass*> pipeline, Feed feed = {});
    bool isLoaded() const { return _original != nullptr; }
    const QString& name() const { return _name; }
    Format format() const { return _format; }
    /// From reading the file.
    const Notices& notices() const { return _notices; }
    const Shared<Model>& original() const { return _original; }
    /// As it is at the cursor.
    const Model& model() const { return _timeline.model(); }

    // Each change starts the run anew.
    const std::vector<const Pass*>& pipeline() const { return _pipeline; }
    void setPipeline(std::vector<const Pass*> pipeline);
    const RunOptions& options() const { return _options; }
    void setOptions(RunOptions options);

    std::size_t stepCount() const { return _line.size(); }
    const Step& step(StepNumber number) const { return _timeline[_line[toCount(number) - 1]]; }
    /// Of the passes that have ended.
    const std::vector<PassResult>& results() const { return _results; }
    bool hasAllSteps() const { return _results.size() == _pipeline.size(); }
    /// Once all passes have ended and the whole model is checked.
    const std::optional<Verdict>& finalVerdict() const { return _finalVerdict; }
    std::size_t finalOperatorCount() const { return _finalOperatorCount; }
    bool isWorking() const { return _isWorking; }
    void stop();

    StepNumber position() const { return _position; }
    /// The one that led to the cursor. Null at the original.
    const Step* currentStep() const { return _position == StepNumber::None ? nullptr : &step(_position); }
    /// The first, up to the cursor, of which the predicate holds.
    const Step* findStep(const std::function<bool(const Step&)>& holds) const;
    bool canAdvance() const;
    void advance(Goal goal);
    void stepBack();
    void seek(StepNumber number);

    GraphId shownGraph() const { return _shownGraph; }
    void showGraph(GraphId graph);
    const Selection& selection() const { return _selection; }
    void select(Selection selection);
    /// Selects it, and brings it into view.
    void reveal(Selection selection);
    /// The model as it is on one side of the current step.
    Overlay view(Side side) const;

Q_SIGNALS:
    void loaded();
    void restarted();
    /// There are new steps or results, or the worker has stopped.
    void progressed();
    void moved();
    void graphChanged();
    void selectionChanged();
    void revealed();
    /// A run to the first difference has come to the end instead.
    void foundNoDifference();

private:
    void restart();
    void startWorker();
    void noteProgress();
    void pursueGoal();
    void moveTo(StepNumber number);

    Shared<Model> _original;
    QString _name;
    Format _format = Format::Text;
    Notices _notices;
    std::vector<const Pass*> _pipeline;
    RunOptions _options;

    Timeline _timeline{Model()};
    std::vector<Timeline::Point> _line;
    std::vector<PassResult> _results;
    std::optional<Verdict> _finalVerdict;
    std::size_t _finalOperatorCount = 0;
    StepNumber _position = StepNumber::None;
    std::deque<Goal> _goals;

    GraphId _shownGraph;
    Selection _selection;
    bool _isWorking = false;
    QTimer _progressTimer;
    Job _worker;
};

} // namespace gs::views
