#include "app/cli/comparing.h"

#include "app/cli/outcome.h"
#include "app/cli/rendering.h"
#include "app/feeding.h"
#include "app/saving.h"
#include "app/workspace/workspace_file.h"
#include "core/base/words.h"
#include "core/diff/bridge.h"
#include "core/diff/results.h"
#include "core/formats/files.h"

namespace gs::cli {

Verdict verdictOnBoth(const Model& first, const Model& second, const diff::Matching& matching,
                      const RunOptions& options) {
    if (!options.verifies)
        return Verdict::notChecked("checks are turned off");
    return diff::compareResults(first, second, matching, options.state == State::Reset ? Resets::Yes : Resets::No,
                                options.check, options.feed);
}

ExitStatus compareFiles(const Command& command, Console& console) {
    const auto open = [&](const std::filesystem::path& path) {
        Model model = orFail(workspace::openModelIn(path));
        if (!model.manifest().unreadable.empty())
            console.complain(fmt::format("{}: what a newer schema added is not compared: {}", printablePath(path),
                                         model.manifest().unreadable[0]));
        return model;
    };
    const Model first = open(*command.model);
    const Model second = open(*command.other);
    const Feed feed = orFail(loadFeed(first, command.feeds)).tensors;
    const diff::Matching matching = diff::match(first, second);
    const std::vector<diff::Distinction> found = diff::distinctions(first, second, matching);

    std::size_t differences = 0;
    for (const diff::Distinction& one : found) {
        console.line(
            fmt::format("{:<10} {}{}{}", toString(one.kind), one.subject, one.detail.empty() ? "" : ": ", one.detail));
        differences += one.kind == diff::Distinction::Kind::Note ? 0 : 1;
    }
    if (differences > 0)
        for (const std::string& line : describeCosts(costsOf(first), costsOf(second)))
            console.line(line);

    RunOptions options = command.plan.options;
    options.feed = feed;
    console.progress("Running both models", true);
    const Verdict verdict = verdictOnBoth(first, second, matching, options);
    console.line("Results: " + toString(verdict));
    const bool isSame = differences == 0 && !verdict.isDifferent();
    console.line(
        isSame ? "They are the same model."
               : fmt::format("The models differ, in {}.", formatCount(std::max<std::size_t>(differences, 1), "place")));
    if (command.report)
        orFail(saveAtomically(*command.report, {Bytes::from(reportOf(found, verdict, isSame))}));
    if (command.picture) {
        const Patch patch = diff::bridge(first, second, matching).patch;
        Model bridged = first;
        bridged.apply(patch);
        render(*command.picture, bridged, &patch, console);
    }
    return isSame && (verdict.agrees() || !command.requiresChecked) ? ExitStatus::Success : ExitStatus::CheckFailed;
}

} // namespace gs::cli
