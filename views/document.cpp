#include "views/document.h"

namespace gs::views {

Document::Document() {
    // Steps arrive by the thousand, and the panels hear of them in batches.
    constexpr int batchMilliseconds = 30;
    _progressTimer.setSingleShot(true);
    _progressTimer.setInterval(batchMilliseconds);
    connect(&_progressTimer, &QTimer::timeout, this, [this] {
        Q_EMIT progressed();
        pursueGoal();
    });
}

void Document::load(Opened opened, QString name, std::vector<const Pass*> pipeline, Feed feed) {
    _original = share(std::move(opened.model));
    _name = std::move(name);
    _format = opened.format;
    _notices = std::move(opened.notices);
    _pipeline = std::move(pipeline);
    _options.feed = std::move(feed);
    _shownGraph = _original->graphs()[0];
    restart();
    Q_EMIT loaded();
}

void Document::setPipeline(std::vector<const Pass*> pipeline) {
    _pipeline = std::move(pipeline);
    restart();
}

void Document::setOptions(RunOptions options) {
    _options = std::move(options);
    if (isLoaded())
        restart();
}

void Document::restart() {
    _timeline = Timeline(*_original);
    _line.clear();
    _results.clear();
    _finalVerdict.reset();
    _goals.clear();
    _position = StepNumber::None;
    _selection = {};
    if (!model().find(_shownGraph))
        _shownGraph = model().graphs()[0];
    startWorker();
    Q_EMIT restarted();
    Q_EMIT moved();
    Q_EMIT selectionChanged();
}

/// After a stop, the worker makes the known steps again, which is quick without their checks.
void Document::startWorker() {
    _isWorking = true;
    RunOptions options = _options;
    options.checkedAlready = StepNumber{_line.size()};
    _worker.start([this, original = _original, pipeline = _pipeline, options,
                   knownPasses = _results.size()](const Job::Link& link) mutable {
        options.check.budget.stop = link.stop();
        Model model = *original;
        Runner runner(model, options);
        for (std::size_t index = 0; index < pipeline.size(); ++index) {
            const PassResult result = runner.run(*pipeline[index], [&](Step step) {
                if (step.number > options.checkedAlready)
                    link.post([this, step = std::move(step)]() mutable {
                        _line.push_back(
                            _timeline.add(_line.empty() ? Timeline::Point() : _line.back(), std::move(step)));
                        noteProgress();
                    });
                return Runner::Flow::GoOn;
            });
            if (index >= knownPasses)
                link.post([this, result] {
                    _results.push_back(result);
                    noteProgress();
                });
        }
        const Verdict verdict = runner.checkAgainst(*original);
        link.post([this, verdict, operators = model.nodeCount()] {
            _finalVerdict = verdict;
            _finalOperatorCount = operators;
            _isWorking = false;
            noteProgress();
        });
    });
    noteProgress();
}

void Document::noteProgress() {
    if (!_progressTimer.isActive())
        _progressTimer.start();
}

void Document::stop() {
    _goals.clear();
    _worker.cancel();
    _isWorking = false;
    Q_EMIT progressed();
}

const Step* Document::findStep(const std::function<bool(const Step&)>& holds) const {
    for (const Timeline::Point point : std::span(_line).first(toCount(_position)))
        if (holds(_timeline[point]))
            return &_timeline[point];
    return nullptr;
}

bool Document::canAdvance() const {
    return isLoaded() && (toCount(_position) < _line.size() || !hasAllSteps() || (!_finalVerdict && !_isWorking));
}

void Document::advance(Goal goal) {
    if (!_isWorking && !_finalVerdict)
        startWorker();
    _goals.push_back(goal);
    pursueGoal();
}

void Document::pursueGoal() {
    for (; !_goals.empty(); _goals.pop_front()) {
        const Goal goal = _goals.front();
        std::size_t last = toCount(_position);
        const auto isReached = [&] {
            const Step& taken = step(StepNumber{last});
            if (goal == Goal::PastGroup)
                return last < _line.size() && step(StepNumber{last + 1}).cause !=
                                                  (taken.cause == StepNumber::None ? taken.number : taken.cause);
            return goal == Goal::NextStep || (goal == Goal::FirstDifference && taken.verdict.isDifferent());
        };
        bool hasArrived = false;
        while (last < _line.size() && !hasArrived) {
            ++last;
            hasArrived = isReached();
        }
        if (!hasArrived && !hasAllSteps())
            return;
        moveTo(StepNumber{last});
        if (!hasArrived && goal == Goal::FirstDifference)
            Q_EMIT foundNoDifference();
    }
}

void Document::stepBack() {
    if (_position != StepNumber::None)
        seek(StepNumber{toCount(_position) - 1});
}

void Document::seek(StepNumber number) {
    _goals.clear();
    moveTo(number);
}

void Document::moveTo(StepNumber number) {
    if (number == _position)
        return;
    _position = number;
    _timeline.seek(number == StepNumber::None ? Timeline::Point() : _line[toCount(number) - 1]);
    if (currentStep() || !model().find(_shownGraph))
        _shownGraph = currentStep() ? currentStep()->graph : model().graphs()[0];
    _selection.side = Side::After;
    if (!model().find(_selection.node) && !model().find(_selection.port))
        _selection = {};
    Q_EMIT moved();
    Q_EMIT selectionChanged();
}

void Document::showGraph(GraphId graph) {
    if (graph == _shownGraph || !model().find(graph))
        return;
    _shownGraph = graph;
    select({});
    Q_EMIT graphChanged();
}

void Document::select(Selection selection) {
    if (std::exchange(_selection, selection) != selection)
        Q_EMIT selectionChanged();
}

void Document::reveal(Selection selection) {
    const Overlay shown = view(selection.side);
    if (!shown.find(selection.node) && !shown.find(selection.port))
        return;
    showGraph(selection.node ? shown[selection.node].graph : shown[selection.port].graph);
    select(selection);
    Q_EMIT revealed();
}

Overlay Document::view(Side side) const {
    return side == Side::Before && currentStep() ? Overlay(model(), currentStep()->patch, side) : Overlay(model());
}

} // namespace gs::views
