#include "app/window/exporting.h"

#include "core/edit/problems.h"
#include "core/formats/files.h"
#include "passes/catalog.h"

namespace gs::app {

Result<PreparedExport> prepareExport(const ExportRequest& request, const std::stop_token& stop) {
    PreparedExport prepared{.plan = request.plan, .lastStep = StepNumber{request.steps.size()}};
    RunOptions options = request.plan.options;
    options.check.budget.stop = stop;
    Model model = *request.original;
    Runner runner(model, options);
    for (const Step& step : request.steps)
        runner.follow(step);
    if (request.plan.hasEdits()) {
        GS_CHECK(edit::expectNoProblems(model, *request.original));
    }
    if (request.format != Format::Text && needsFinishing(model))
        runner.run(prepared.plan.pipeline.emplace_back(PipelineEntry{&finishingPass()}), [&](Step step) {
            prepared.finishing.push_back(std::move(step));
            return Runner::Flow::GoOn;
        });

    GS_TRY(saved, writeModel(model, request.format));
    prepared.saved = std::move(saved);
    prepared.operators = model.nodeCount();
    if (runner.lastNumber() == StepNumber::None)
        prepared.verdict = Verdict::notChecked("nothing was rewritten");
    else
        prepared.verdict =
            request.verdict && prepared.finishing.empty() ? *request.verdict : runner.checkAgainst(*request.original);
    return prepared;
}

} // namespace gs::app
