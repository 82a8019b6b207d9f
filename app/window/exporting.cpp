#include "app/window/exporting.h"

#include "core/formats/files.h"
#include "passes/catalog.h"

namespace gs::app {

Result<PreparedExport> prepareExport(ExportRequest request) {
    PreparedExport prepared;
    Model model = *request.original;
    request.options.checkedAlready = request.stopAfter;
    Runner runner(model, request.options);
    for (const Pass* pass : request.pipeline) {
        if (runner.lastNumber() == request.stopAfter)
            break;
        runner.run(*pass, [&](const Step& step) {
            prepared.state = step.state ? step.state : prepared.state;
            return step.number == request.stopAfter ? Runner::Flow::Stop : Runner::Flow::GoOn;
        });
    }
    if (request.format != Format::Text && needsFinishing(model))
        runner.run(finishingPass(), [&](Step step) {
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
