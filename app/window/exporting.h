#pragma once

#include "core/formats/format.h"
#include "core/rewrite/plan.h"

namespace gs::app {

struct ExportRequest {
    Shared<Model> original;
    /// One that ends after these steps.
    Plan plan;
    std::vector<Step> steps;
    Format format = Format::TFLite;
    /// Of the whole model after them, if it is known.
    std::optional<Verdict> verdict;
};

/// A file's bytes, and what the user should know before and after they are written.
struct PreparedExport {
    Saved saved;
    std::size_t operators = 0;
    /// The steps that were added to finish cells and iterations.
    std::vector<Step> finishing;
    /// One that makes just the steps that are in the file.
    Plan plan;
    StepNumber lastStep = StepNumber::None;
    Verdict verdict;
};

/// Follows the steps as the command line does, so that the bytes are the same. Only new steps are checked.
Result<PreparedExport> prepareExport(const ExportRequest& request, const std::stop_token& stop);

} // namespace gs::app
