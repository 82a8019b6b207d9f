#pragma once

#include "app/cli/console.h"
#include "core/ir/model.h"

#include <filesystem>

namespace gs::cli {

/// `--render`: the main graph, or with a patch that led to the model, the diff. Throws Failure.
void render(const std::filesystem::path& path, const Model& model, const Patch* patch, Console& console);

} // namespace gs::cli
