#pragma once

#include "core/debugger/driver.h"
#include "core/debugger/registry.h"
#include "core/formats/format.h"

namespace gs {

/// The result is the pass that a run must end with to be saved in the format, and null if it needs none.
const Pass* finishingPassFor(Format format, const PassRegistry& registry);

/// A model is `AsOpened` if no step has changed it.
enum class Provenance : bool { AsOpened, Rewritten };

/// This is `writeModel` with true stored shapes. A file that is only saved again keeps those that it has.
Result<Saved> exportModel(const Model& model, Format format, Provenance provenance);

/// The result is a sentence, if the file is larger than the original is in the same format.
std::optional<std::string> describeGrowth(const Model& original, const Saved& saved, Format format);

/// An ExportRequest is a plain value, so that the export can be prepared on any thread.
struct ExportRequest {
    Shared<Model> original;
    /// The plan ends with the last of its recorded steps.
    ResolvedPlan resolved;
    RunGoal goal;
    Format format = Format::TFLite;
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
};

/// Only the steps that finish cells are checked anew. An error says what keeps the model from being saved.
Result<PreparedExport> prepareExport(ExportRequest request, const std::stop_token& stop = {});

} // namespace gs
