#pragma once

#include "app/cli/command.h"

namespace gs::cli {

/// Does all that a command asks for that needs no window.
[[noreturn]] void runHeadlessAndExit(const Command& command);

} // namespace gs::cli
