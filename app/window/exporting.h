#pragma once

#include "core/formats/format.h"
#include "core/rewrite/runner.h"

namespace gs::app {

struct ExportRequest {
    Shared<Model> original;
    std::vector<const Pass*> pipeline;
    RunOptions options;
    StepNumber stopAfter = StepNumber::None;
    Format format = Format::TFLite;
    /// Of the whole model after that step, if it is known.
    std::optional<Verdict> verdict;
};

/// A file's bytes, and what the user should know before and after they are written.
struct PreparedExport {
    Saved saved;
    std::size_t operators = 0;
    /// The steps that were added to finish cells and iterations.
    std::vector<Step> finishing;
    std::optional<State> state;
    Verdict verdict;
};

/// Makes the steps again as the command line does, so that the bytes are the same. Only new steps are checked.
Result<PreparedExport> prepareExport(ExportRequest request);

} // namespace gs::app
