#pragma once

#include "core/debugger/workspace.h"

namespace gs::workspace {

/// Graphstep 0.1 stored a comparison as a branch with one step.
struct OldComparison {
    Step step;
    std::vector<diff::Distinction> distinctions;
};

struct OldBranch {
    /// The comparison is null for a branch that is a real one.
    Shared<OldComparison> comparison;
};

/// These are the fields that only earlier releases wrote.
struct OldFields {
    std::vector<OldBranch> branches;
};

/// This brings a workspace that was just read into today's form. It fails if the old fields are malformed.
void migrate(Workspace& workspace, const OldFields& old);

} // namespace gs::workspace
