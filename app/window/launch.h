#pragma once

#include "app/cli/command.h"

namespace gs::app {

/// Runs the window until it is closed. Without a display, it says what to do instead.
cli::ExitStatus runWindow(const cli::Command& command, char* programName);

} // namespace gs::app
