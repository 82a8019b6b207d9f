#pragma once

#include "app/cli/command.h"
#include "app/cli/console.h"

namespace gs::cli {

/// This does what `--run` asks for: it runs the model once, and writes its results as .npy files.
/// It throws a Failure if the model cannot be run.
void runAndWriteResults(const Command& command, const Model& model, const RunOptions& options, Console& console);

} // namespace gs::cli
