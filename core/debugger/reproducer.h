#pragma once

#include "core/rewrite/pipeline.h"

#include <filesystem>

namespace gs {

/// This writes a step's region as a small model into the folder, with its inputs and `reproduce.sh`.
/// `before` is the model that the step was made from. The result is the command, which is to be run in the folder.
Result<std::string> saveReproducer(const std::filesystem::path& folder, const Model& before, const Step& step,
                                   const RunOptions& options);

} // namespace gs
