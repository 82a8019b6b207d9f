#pragma once

#include "app/cli/command.h"

namespace gs::cli {

/// The edits that --inputs, --outputs and --rename ask for. They are applied to the model. Throws Failure.
std::vector<Shared<Edit>> makeEdits(const PortOptions& options, Model& model);

} // namespace gs::cli
