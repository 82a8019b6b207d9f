#include "app/cli/narrator.h"

#include "app/cli/summary.h"

namespace gs::cli {
namespace {

Step summaryOf(const Step& step) {
    return {.number = step.number,
            .author = step.author,
            .root = step.root,
            .subject = step.subject,
            .isSkipped = step.isSkipped,
            .verdict = step.verdict};
}

bool wantsCleanup(const PassResult& result) {
    return result.pass && result.pass->role == Pass::Role::Lowering && result.steps > 0 &&
           result.ending == Ending::NothingLeft;
}

} // namespace

void tellTroubles(const PassResult& result, Console& console) {
    for (const std::vector<std::string>* sentences : {&result.bugs, &result.warnings})
        for (const std::string& sentence : *sentences)
            console.complain(sentence);
    if (result.ending == Ending::Refused)
        fail("{}", withFlagFor(result.remedy, result.refusal));
}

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
    tellTroubles(results.back(), _console);
    _console.lines(describe(results.back()));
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
    if (!results.empty() && wantsCleanup(results.back()))
        _console.line(
            fmt::format("Add the pass cleanup after {}, to take out what that leaves behind.", results.back().name()));
    _console.progress("Checking the whole model", Console::Show::AtOnce);
}

} // namespace gs::cli
