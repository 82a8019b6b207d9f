#pragma once

#include "views/document/workspace.h"

namespace gs::workspace {

/// Makes the original from its patch, and checks all that a document takes on trust. Throws Failure.
void vet(views::Workspace& workspace, const Patch& original);

} // namespace gs::workspace
