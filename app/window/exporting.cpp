#include "app/window/exporting.h"

#include "core/formats/files.h"
#include "passes/catalog.h"

namespace gs::app {

Result<PreparedExport> prepareExport(const ExportRequest& request, const std::stop_token& stop) {
    PreparedExport prepared{.plan = request.plan, .lastStep = request.stopAfter};
    prepared.plan.pipeline.clear();
    prepared.plan.options.forgetStepsAfter(request.stopAfter);
    RunOptions options = prepared.plan.options;
    options.checkedAlready = request.stopAfter;
    options.check.budget.stop = stop;
    Model model = *request.original;
    Runner runner(model, options);
    for (const PipelineEntry& entry : request.plan.pipeline) {
        if (runner.lastNumber() == request.stopAfter)
            break;
        const PassResult result = runner.run(entry, [&](const Step& step) {
            return step.number == request.stopAfter ? Runner::Flow::Stop : Runner::Flow::GoOn;
        });
        prepared.plan.pipeline.push_back(
            {entry.pass, runner.lastNumber() == request.stopAfter ? result.steps : entry.mostSteps, entry.isEnabled});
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
