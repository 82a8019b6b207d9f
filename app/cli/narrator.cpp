#include "app/cli/narrator.h"

#include "app/cli/summary.h"

namespace gs::cli {
namespace {

Step summaryOf(const Step& step) {
    return {.number = step.number,
            .author = step.author,
            .subject = step.subject,
            .isSkipped = step.isSkipped,
            .verdict = step.verdict};
}

} // namespace

void Narrator::entryBegan(const PipelineEntry& entry) {
    _console.line(entry.name());
}

void Narrator::stepMade(Step step) {
    _console.line(describe(step));
    _console.progress(fmt::format("{}: step {}", step.passName(), toCount(step.number)), Console::Show::IfSlow);
    if (step.state)
        _state = step.state;
    _steps.push_back(_keeps == Keeps::WholeSteps ? step : summaryOf(step));
    _lastStep = std::move(step);
}

void Narrator::entryEnded(std::span<const PassResult> results) {
    const PassResult& result = results.back();
    for (const std::string& bug : result.bugs)
        _console.complain(bug);
    if (result.ending == Ending::Refused)
        fail("{}", result.refusal);
    _console.lines(describe(result));
}

void Narrator::finishingBegan(Finishing why) {
    _console.line(explain(why));
}

void Narrator::stepsEnded(std::span<const PassResult> results) {
    for (const PassResult& result : results) {
        if (!result.misses.empty())
            _console.line(fmt::format("Missed by {}", result.name()));
        _console.lines(describeMisses(result.misses));
    }
    _console.progress("Checking the whole model", Console::Show::AtOnce);
}

} // namespace gs::cli
