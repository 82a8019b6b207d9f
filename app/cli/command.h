#pragma once

#include "core/debugger/colouring.h"
#include "core/debugger/request.h"

#include <filesystem>

namespace gs::cli {

enum class ExitStatus : std::uint8_t { Success = 0, CheckFailed = 1, Unusable = 2 };

/// A Command is all that the command line asks for.
struct Command {
    /// The reply is the whole answer to `--help` and its like.
    std::optional<std::string> reply;

    std::optional<std::filesystem::path> model;
    /// This is the second model of `--diff`.
    std::optional<std::filesystem::path> other;
    RunRequest run;
    const Pass* explained = nullptr;
    std::vector<std::string> forbidden;
    bool requiresChecked = false;

    bool prints = false;
    bool summarizes = false;
    bool asksForWindow = false;
    std::optional<std::filesystem::path> output;
    std::optional<std::filesystem::path> picture;
    std::optional<Colouring> colouring;
    std::optional<std::string> drawnGraph;
    std::optional<std::filesystem::path> workspace;
    std::optional<std::filesystem::path> report;
    std::optional<std::filesystem::path> resultFolder;
    std::optional<std::filesystem::path> reproducerFolder;

    bool reportsToStandardOutput() const { return report == "-"; }
    /// The window opens if it is asked for, or if nothing else is.
    bool needsWindow() const;
};

/// The first argument is the program's name. The registry gets the rules of `--rules`.
Result<Command> parseCommand(const std::vector<std::string>& arguments, PassRegistry& registry);

} // namespace gs::cli
