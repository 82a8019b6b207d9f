#pragma once

#include "core/rewrite/runner.h"

#include <QStringList>

#include <filesystem>

namespace gs::cli {

enum class ExitStatus : std::uint8_t { Success = 0, CheckFailed = 1, Unusable = 2 };

/// What the command line asks for.
struct Command {
    /// The whole answer, for `--help` and its like.
    std::optional<std::string> reply;

    std::optional<std::filesystem::path> model;
    std::vector<const Pass*> passes;
    RunOptions run;
    std::optional<StepNumber> stopAfter;
    std::vector<std::string> feeds;
    std::vector<std::string> forbidden;
    bool requiresChecked = false;

    bool prints = false;
    std::optional<std::filesystem::path> output;
    std::optional<std::filesystem::path> report;
    std::optional<std::filesystem::path> resultFolder;

    bool needsWindow() const {
        return !reply && passes.empty() && !prints && !output && !report && !resultFolder && forbidden.empty();
    }
};

/// The first argument is the program's name.
Result<Command> parseCommand(const QStringList& arguments);

} // namespace gs::cli
