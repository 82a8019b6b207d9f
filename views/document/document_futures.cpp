// The part of Document that makes futures, and runs them.
#include "core/rewrite/findings.h"
#include "views/document/document.h"
#include "views/drawing/words.h"

namespace gs::views {

namespace {

QString labelOf(const Step& edit) {
    return capitalizeText(qt(edit.rule->name).replace('-', ' ')) + ' ' + qtName(edit.subject, 40);
}

} // namespace

Document::Document() {
    // Steps arrive by the thousand, and the panels hear of them in batches.
    constexpr int batchMilliseconds = 30;
    _progressTimer.setSingleShot(true);
    _progressTimer.setInterval(batchMilliseconds);
    connect(&_progressTimer, &QTimer::timeout, this, [this] {
        Q_EMIT progressed();
        pursueGoals();
    });
}

SharedPast Document::partingOf(Plan& plan) const {
    // A comparison has the plan of the future that it was made from, but none of its steps.
    const Branch& run = *std::ranges::find_if(
        _branches, [&](const Branch& other) { return !other.comparison && other.plan == branch().plan; });
    const SharedPast parting = partFrom(run.plan, run.results, run.line.size(), plan);
    return branch().comparison ? SharedPast{} : parting;
}

std::size_t Document::futureFor(Plan plan, const QString& label, SharedPast parting) {
    const auto known =
        std::ranges::find_if(_branches, [&](const Branch& other) { return !other.comparison && other.plan == plan; });
    if (known != _branches.end())
        return static_cast<std::size_t>(known - _branches.begin());
    Branch made{label, std::move(plan)};
    if (made.plan.checksAs(branch().plan)) {
        made.line.assign(branch().line.begin(),
                         branch().line.begin() + static_cast<std::ptrdiff_t>(std::min(parting.steps, stepCount())));
        made.results.assign(results().begin(), results().begin() + static_cast<std::ptrdiff_t>(parting.passes));
    }
    _branches.push_back(std::move(made));
    return _branches.size() - 1;
}

void Document::changePlan(Plan plan, const QString& label, std::optional<StepNumber> target) {
    remember();
    revise();
    const SharedPast parting = partingOf(plan);
    enter(futureFor(std::move(plan), label, parting), target.value_or(std::min(_position, StepNumber{parting.steps})));
}

void Document::offerBranch(Plan plan, const QString& label) {
    futureFor(std::move(plan), label, {});
    noteProgress();
}

void Document::showComparison(Comparison comparison, const QString& label) {
    remember();
    const Timeline::Point point = _timeline.add({}, comparison.step);
    _branches.push_back({label, plan(), {point}, {}, comparison.step.verdict, share(std::move(comparison))});
    enter(_branches.size() - 1, StepNumber{1});
}

void Document::make(Edit edit) {
    remember();
    revise();
    Step made = edit.asStep(StepNumber{toCount(_position) + 1});
    const StepNumber number = made.number;
    const bool carriesOn = currentStep() && currentStep()->isEdit() && branch().label == labelOf(*currentStep()) &&
                           !(nextStep() && nextStep()->isEdit());
    Branch forked{
        labelOf(made), {}, {branch().line.begin(), branch().line.begin() + static_cast<std::ptrdiff_t>(_position)}};
    const Timeline::Point cursor = _timeline.cursor();
    _timeline.seek(forked.line.emplace_back(_timeline.add(cursor, std::move(made))));
    forked.plan = withEdit(plan(), results(), _position, share(std::move(edit)), model());
    _timeline.seek(cursor);

    // The worker fills in the rest of these.
    const std::vector<std::size_t> counts = stepsPerEntry(results(), _position);
    for (std::size_t index = 0; index < counts.size(); ++index) {
        const bool hasEnded = index < results().size() && results()[index].steps == counts[index];
        forked.results.push_back(hasEnded ? results()[index]
                                          : PassResult{plan().pipeline[index].pass, counts[index], Ending::Stopped});
    }
    if (!forked.results.empty() && forked.results.back().pass == &editPass())
        forked.results.pop_back();
    current().isSuperseded |= carriesOn;
    _branches.push_back(std::move(forked));
    enter(_branches.size() - 1, number);
}

void Document::switchTo(std::size_t index) {
    remember();
    // To the first step in which the two part, unless the cursor is before that.
    const std::vector<Timeline::Point>& line = _branches[index].line;
    const auto shared = static_cast<std::size_t>(std::ranges::mismatch(line, branch().line).in1 - line.begin());
    const bool isUnrelated = shared == 0 && !branch().comparison;
    enter(index, _branches[index].comparison ? StepNumber{1}
                 : isUnrelated               ? _position
                                             : std::min(_position, StepNumber{shared + 1}));
}

void Document::enter(std::size_t index, StepNumber target) {
    const Timeline::Point cursor = _timeline.cursor();
    const bool keepsPass =
        _selection.pass && *_selection.pass < std::min(plan().pipeline.size(), _branches[index].plan.pipeline.size()) &&
        plan().pipeline[*_selection.pass].pass == _branches[index].plan.pipeline[*_selection.pass].pass;
    _worker.cancel();
    _isWorking = false;
    _goals.clear();
    _current = index;
    // Past the parting, an id stands for another node.
    const bool isOnLine = !cursor || std::ranges::count(branch().line, cursor) > 0;
    if (_selection.pass ? !keepsPass : !isOnLine && !_original->find(_selection.node))
        _selection = {};
    if (!branch().verdict)
        startWorker();

    _sought = toCount(target) > stepCount() && !hasAllSteps() ? std::optional(target) : std::nullopt;
    _position = _base = StepNumber::None;
    _span.reset();
    _timeline.seek({});
    _snapshot = _original;
    Q_EMIT replanned();
    moveTo(std::min(target, StepNumber{stepCount()}));
}

void Document::takeStep(Step step) {
    std::vector<Timeline::Point>& line = current().line;
    if (toCount(step.number) > line.size())
        return line.push_back(_timeline.add(line.empty() ? Timeline::Point() : line.back(), std::move(step)));
    _timeline.setVerdict(line[toCount(step.number) - 1], std::move(step.verdict));
    Q_EMIT checked();
}

/// The worker follows the known steps, which is quick without their checks.
void Document::startWorker() {
    _isWorking = true;
    std::vector<Step> known;
    for (const Step* made : steps(StepNumber::None, StepNumber{stepCount()}))
        known.push_back(*made);
    std::vector<std::size_t> counts = stepsPerEntry(results(), StepNumber{stepCount()});
    counts.resize(plan().pipeline.size());
    _worker.start([this, original = _original, replay = plan(), known = std::move(known), counts,
                   knownPasses = results().size()](const Job::Link& link) mutable {
        const auto tell = [&](auto change) {
            link.post([this, change = std::move(change)]() mutable {
                change(current());
                noteProgress();
            });
        };
        replay.options.check.budget.stop = link.stop();
        Model model = *original;
        Runner runner(model, replay.options);
        std::vector<PassResult> ended;
        const Runner::Listener listen = [&](Step step) {
            if (const std::size_t index = toCount(step.number) - 1;
                index >= known.size() || known[index].verdict.isPending)
                tell([this, step = std::move(step)](Branch&) mutable { takeStep(std::move(step)); });
            return Runner::Flow::GoOn;
        };
        for (const PipelineEntry& entry : replay.pipeline) {
            const auto recorded =
                std::span(known).subspan(std::min(toCount(runner.lastNumber()), known.size()), counts[ended.size()]);
            ended.push_back(runner.run(entry, listen, {recorded, ended.size() < knownPasses}));
            if (link.stop().stop_requested())
                return;
            if (ended.size() == replay.pipeline.size())
                settleMisses(ended, model, {replay.options.state, {}});
            if (ended.size() >= knownPasses)
                tell([this, ended](Branch& branch) {
                    branch.results = ended;
                    Q_EMIT progressed();
                });
        }
        tell([this, verdict = runner.checkAgainst(*original)](Branch& branch) {
            branch.verdict = verdict;
            _isWorking = false;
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
    _sought.reset();
    _worker.cancel();
    _isWorking = false;
    Q_EMIT progressed();
}

} // namespace gs::views
