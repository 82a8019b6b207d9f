#pragma once

#include "core/rewrite/plan.h"

#include <QStringList>

#include <filesystem>

namespace gs::cli {

enum class ExitStatus : std::uint8_t { Success = 0, CheckFailed = 1, Unusable = 2 };

/// As they were typed, since only the model tells where a name ends.
struct PortOptions {
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::vector<std::string> renamings;

    bool empty() const { return inputs.empty() && outputs.empty() && renamings.empty(); }
};

/// What the command line asks for.
struct Command {
    /// The whole answer, for `--help` and its like.
    std::optional<std::string> reply;

    std::optional<std::filesystem::path> model;
    /// The second model of `--diff`.
    std::optional<std::filesystem::path> other;
    /// Without its feed, which needs the model.
    Plan plan;
    /// From `--rules`, whether or not the plan has them.
    std::vector<const Pass*> ownPasses;
    PortOptions ports;
    const Pass* explained = nullptr;
    std::optional<StepNumber> stopAfter;
    std::vector<std::string> feeds;
    std::vector<std::string> forbidden;
    bool requiresChecked = false;

    bool prints = false;
    bool asksForWindow = false;
    std::optional<std::filesystem::path> output;
    std::optional<std::filesystem::path> picture;
    std::optional<std::filesystem::path> workspace;
    std::optional<std::filesystem::path> report;
    std::optional<std::filesystem::path> resultFolder;
    std::optional<std::filesystem::path> reproducerFolder;

    bool needsWindow() const {
        return !reply &&
               (asksForWindow || (plan.pipeline.empty() && !other && !explained && !prints && !output && !picture &&
                                  !workspace && ports.empty() && !report && !resultFolder && forbidden.empty()));
    }
};

/// The first argument is the program's name.
Result<Command> parseCommand(const QStringList& arguments);
Result<double> parseTolerance(const QString& text);

} // namespace gs::cli
