#pragma once

#include "app/cli/command.h"
#include "app/cli/console.h"

namespace gs::cli {

/// `--diff`. Throws Failure for input that cannot be used.
ExitStatus compareFiles(const Command& command, Console& console);

} // namespace gs::cli
