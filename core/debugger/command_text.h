#pragma once

#include "core/debugger/plan.h"

namespace gs {

/// Of all edits, flags can spell only ports that were turned before anything else, in a run without the user's data.
bool hasFlagsFor(const Plan& plan, const Model& original);

/// The result is the shell command that runs the plan on the model's file. The arguments in `more` come last.
std::string commandFor(const std::filesystem::path& file, const Model& original, const Plan& plan,
                       const std::vector<std::string>& more);

} // namespace gs
