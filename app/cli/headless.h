#pragma once

#include "app/cli/command.h"

namespace gs::cli {

/// This does all that a command asks for that needs no window.
[[noreturn]] void runHeadlessAndExit(const Command& command, PassRegistry& registry);

} // namespace gs::cli
