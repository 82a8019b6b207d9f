#pragma once

#include "core/debugger/driver.h"
#include "core/debugger/port_options.h"
#include "core/debugger/registry.h"
#include "core/debugger/workspace.h"

namespace gs {

/// A RunRequest is what the user asks of a model or a workspace that is not open yet.
struct RunRequest {
    /// The plan lacks the feed, and the edits for the port options, since those need the model.
    Plan plan;
    PortOptions ports;
    /// Each feed is `NAME=FILE`, or only a file.
    std::vector<std::string> feeds;
    std::string labels;
    LargeBatches largeBatches = LargeBatches::Split;
    std::optional<StepNumber> stopAfter;
    /// These are the passes of the user's rule files, whether or not the plan has them.
    std::vector<const Pass*> ownPasses;
};

/// The result runs the workspace's recorded steps, then the edits of the port options, and then the request's passes.
/// An error names the option, or the `file` that the workspace came from.
Result<ResolvedPlan> resolveRequest(const RunRequest& request, const Workspace& opened,
                                    const std::filesystem::path& file);

/// This opens a model or a workspace for the debugger, in a branch that does what the request asks. A model for which
/// no passes are asked gets the suggested ones, and a workspace of which nothing is asked stays as it was saved.
Result<Workspace> openForRequest(const std::filesystem::path& file, const RunRequest& request, PassRegistry& registry);

} // namespace gs
