#pragma once

#include "core/debugger/colouring.h"
#include "core/debugger/request.h"

namespace gs::app {

/// A Launch says what the window starts with.
struct Launch {
    char* programName;
    /// The file is a model, a workspace or a lesson.
    std::optional<std::filesystem::path> file;
    RunRequest request;
    std::optional<std::filesystem::path> comparedFile;
    std::optional<Colouring> colouring;
    /// This is called if there is no display, and must end the process.
    void (*onNoDisplay)();
};

/// This runs the window until it is closed.
void runWindow(const Launch& launch, PassRegistry& registry);

} // namespace gs::app
