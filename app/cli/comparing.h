#pragma once

#include "app/cli/command.h"
#include "app/cli/console.h"

namespace gs::cli {

/// This does what `--diff` asks for. It throws a Failure for input that cannot be used.
ExitStatus compareFiles(const Command& command, PassRegistry& registry, Console& console);

} // namespace gs::cli
