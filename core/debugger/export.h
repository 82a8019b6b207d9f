#pragma once

#include "core/debugger/driver.h"
#include "core/debugger/registry.h"
#include "core/formats/format.h"
#include "core/target/fit.h"

namespace gs {

/// The result is the pass that a run must end with to be saved in the format, and null if it needs none.
const Pass* finishingPassFor(Format format, const PassRegistry& registry);

/// A model is `AsOpened` if no step has changed it.
enum class Provenance : bool { AsOpened, Rewritten };

/// The result has the stored shapes that an export would have. A file that is only saved again keeps those that it has.
Model withStoredShapes(Model model, Format format, Provenance provenance);

/// This is `writeModel` with true stored shapes, and with the target and the stripping that the options ask for. The
/// path gives a C array its name.
Result<Saved> exportModel(const Model& model, Format format, Provenance provenance, const RunOptions& options = {},
                          const std::filesystem::path& path = {});

/// A header goes beside the file, and never takes the place of one that Graphstep has not written.
Result<void> saveExport(const std::filesystem::path& path, const Saved& saved, const std::stop_token& stop = {});

/// The result is a sentence, if the file is larger than the original is in the same format.
std::optional<std::string> describeGrowth(const Model& original, const Saved& saved, Format format);

/// An ExportRequest is a plain value, so that the export can be prepared on any thread.
struct ExportRequest {
    Shared<Model> original;
    /// The plan ends with the last of its recorded steps.
    ResolvedPlan resolved;
    RunGoal goal;
    Format format = Format::TFLite;
    std::filesystem::path path;
};

/// A PreparedExport holds a file's bytes, and what the user should know before and after they are written.
struct PreparedExport {
    Saved saved;
    std::size_t operators = 0;
    /// This is a sentence, if the file is larger than the original would be.
    std::optional<std::string> growth;
    /// This plan makes just the steps that are in the file.
    Plan plan;
    /// The user's steps end with this one. Any behind it were added to finish the model.
    StepNumber lastStep = StepNumber::None;
    std::size_t finishingSteps = 0;
    std::optional<Finishing> finishing;
    /// This is the first step that changes the results, if one does.
    std::optional<Step> failedStep;
    Verdict verdict;
    /// These are the places where the model does not fit the plan's target.
    std::vector<Misfit> misfits;
};

/// Only the steps that finish cells are checked anew. An error says what keeps the model from being saved.
Result<PreparedExport> prepareExport(ExportRequest request, const std::stop_token& stop = {});

} // namespace gs
