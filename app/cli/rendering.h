#pragma once

#include "app/cli/console.h"
#include "core/ir/model.h"

#include <filesystem>

namespace gs::cli {

/// This does what `--render` asks for. It draws the main graph, or the diff of a patch that led to the model.
/// It throws a Failure if the picture cannot be written.
void render(const std::filesystem::path& path, const Model& model, const Patch* patch, Console& console);

} // namespace gs::cli
