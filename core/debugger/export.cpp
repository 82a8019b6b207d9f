#include "core/debugger/export.h"

#include "core/debugger/outlook.h"
#include "core/debugger/stored_shapes.h"
#include "core/edit/problems.h"
#include "core/formats/files.h"
#include "core/ops/dialect.h"

namespace gs {
namespace {

struct ExportObserver final : RunObserver {
    void finishingBegan(Finishing why) override { finishing = why; }
    void stepMade(Step step) override {
        if (!failed && step.verdict.fails())
            failed = std::move(step);
    }

    std::optional<Finishing> finishing;
    std::optional<Step> failed;
};

} // namespace

const Pass* finishingPassFor(Format format, const PassRegistry& registry) {
    return info(format).holdsUnrolledParts ? nullptr : &registry.finishingPass();
}

Result<Saved> exportModel(const Model& model, Format format, Provenance provenance) {
    const bool isNew = provenance == Provenance::Rewritten || (format != Format::Text && hasNewOperators(model));
    const Patch patch = isNew ? trueStoredShapes(model) : Patch();
    if (patch.empty())
        return writeModel(model, format);
    Model stored = model;
    stored.apply(patch);
    return writeModel(stored, format);
}

std::optional<std::string> describeGrowth(const Model& original, const Saved& saved, Format format) {
    if (format == Format::Text)
        return std::nullopt;
    const Result<Saved> unchanged = writeModel(original, format);
    return unchanged ? describeGrowth(totalSize(unchanged->pieces), totalSize(saved.pieces)) : std::nullopt;
}

Result<PreparedExport> prepareExport(ExportRequest request, const std::stop_token& stop) {
    request.resolved.plan.options.budget.stop = stop;
    ExportObserver observer;
    RunResult run = drive(*request.original, request.resolved, request.goal, observer);
    if (stop.stop_requested())
        return error("it was cancelled");
    if (request.resolved.plan.hasEdits()) {
        GS_CHECK(edit::expectNoProblems(run.model, *request.original));
    }
    const Provenance provenance = run.lastStep == StepNumber::None ? Provenance::AsOpened : Provenance::Rewritten;
    GS_TRY(saved, exportModel(run.model, request.format, provenance));

    // The plan outlasts this export, and must not be stopped along with it.
    run.branch.plan.options.budget.stop = {};
    const std::size_t ownSteps = request.resolved.recorded.size();
    std::optional<std::string> growth = describeGrowth(*request.original, saved, request.format);
    return PreparedExport{.saved = std::move(saved),
                          .operators = run.model.nodeCount(),
                          .growth = std::move(growth),
                          .plan = std::move(run.branch.plan),
                          .lastStep = StepNumber{ownSteps},
                          .finishingSteps = toCount(run.lastStep) - ownSteps,
                          .finishing = observer.finishing,
                          .failedStep = std::move(observer.failed),
                          .verdict = std::move(run.verdict)};
}

} // namespace gs
