#include "core/debugger/export.h"

#include "core/debugger/c_array.h"
#include "core/debugger/outlook.h"
#include "core/debugger/stripping.h"
#include "core/edit/problems.h"
#include "core/formats/files.h"
#include "core/ops/dialect.h"
#include "core/target/stored_shapes.h"
#include "core/target/target_file.h"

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

Model withStoredShapes(Model model, Format format, Provenance provenance) {
    // Only TFLite and Circle store a shape beside the declared one.
    if (info(format).onlyDialect)
        return model;
    if (provenance == Provenance::Rewritten || (format != Format::Text && hasNewOperators(model)))
        model.apply(trueStoredShapes(model));
    return model;
}

Result<Saved> exportModel(const Model& model, Format format, Provenance provenance, const RunOptions& options,
                          const std::filesystem::path& path) {
    Model stored = withStoredShapes(model, format, provenance);
    if (options.strips)
        stored.apply(stripDebugData(stored));
    GS_TRY(saved, writeModel(stored, format));
    if (format != Format::CArray)
        return std::move(saved);
    // An accelerator's target says nothing of the runtime that calls it.
    const bool knowsRuntime = options.target && options.target->overheads.operation > 0;
    return capture([&] { return asCArray(saved, stored, knowsRuntime ? *options.target : microTarget(), path); });
}

Result<void> saveExport(const std::filesystem::path& path, const Saved& saved, const std::stop_token& stop) {
    if (!saved.header)
        return saveAtomically(path, saved.pieces, stop);
    const std::filesystem::path header = std::filesystem::path(path).replace_extension(".h");
    if (const Result<Bytes> old = readFile(header); old && !old->view().starts_with(cArrayBanner))
        return error("{}: the C array's header would take the place of this file, which Graphstep has not written",
                     printablePath(header));
    GS_CHECK(saveAtomically(path, saved.pieces, stop));
    return saveAtomically(header, {*saved.header});
}

std::optional<std::string> describeGrowth(const Model& original, const Saved& saved, Format format) {
    if (format == Format::Text || format == Format::CArray)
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
    const RunOptions& options = request.resolved.plan.options;
    GS_TRY(saved, exportModel(run.model, request.format, provenance, options, request.path));
    Fit fit = options.target ? fitOf(withStoredShapes(run.model, request.format, provenance), *options.target) : Fit();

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
                          .verdict = std::move(run.verdict),
                          .misfits = std::move(fit.misfits)};
}

} // namespace gs
