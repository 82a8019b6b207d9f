#pragma once

#include "core/debugger/workspace.h"

namespace gs::workspace {

/// This makes the original from its patch, and fails unless all holds that a debugger takes on trust.
void vet(Workspace& workspace, const Patch& original);

} // namespace gs::workspace
