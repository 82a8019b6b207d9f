#pragma once

#include "core/rewrite/plan.h"

namespace gs::cli {

/// The shell command that runs the plan on a model's file. `more` are further arguments.
std::string commandFor(const std::filesystem::path& file, const Model& model, const Plan& plan,
                       const std::vector<std::string>& more);

} // namespace gs::cli
