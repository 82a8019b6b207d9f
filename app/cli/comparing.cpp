#include "app/cli/comparing.h"

#include "app/cli/rendering.h"
#include "app/cli/summary.h"
#include "core/base/words.h"
#include "core/debugger/comparison.h"
#include "core/debugger/feeding.h"
#include "core/debugger/workspace/workspace_file.h"
#include "core/formats/disk.h"

namespace gs::cli {
namespace {

Model openToCompare(const std::filesystem::path& path, PassRegistry& registry, Console& console) {
    Model model = orFail(workspace::open(path, registry)).modelAtCursor();
    if (!model.manifest().unreadable.empty())
        console.complain(fmt::format("{}: what a newer schema added is not compared: {}", printablePath(path),
                                     model.manifest().unreadable[0]));
    return model;
}

std::string describe(const diff::Distinction& one) {
    return fmt::format("{:<10} {}{}{}", toString(one.kind), one.subject, one.detail.empty() ? "" : ": ", one.detail);
}

std::string conclusionOf(const DiffReport& report) {
    if (report.isSame())
        return "They are the same model.";
    const std::size_t places = std::max<std::size_t>(report.countDifferences(), 1);
    return fmt::format("The models differ, in {}.", formatCount(places, "place"));
}

} // namespace

ExitStatus compareFiles(const Command& command, PassRegistry& registry, Console& console) {
    const Model first = openToCompare(*command.model, registry, console);
    const Model second = openToCompare(*command.other, registry, console);
    RunOptions options = command.run.plan.options;
    const LoadedFeed feed = orFail(loadFeed(first, command.run.feeds, command.run.labels));
    orFail(addFeed(options, first, feed));
    for (const std::string& notice : feed.notices)
        console.complain(notice);

    const Comparer comparer(first, second);
    DiffReport report{comparer.findDistinctions()};
    for (const diff::Distinction& distinction : report.distinctions)
        console.line(describe(distinction));
    if (report.countDifferences() > 0)
        console.lines(describeCosts(costsOf(first), costsOf(second)));

    console.progress("Running both models", Console::Show::AtOnce);
    report.verdict = comparer.compareResults(options, std::bind_front(&Console::sampleProgress, &console));
    console.lines(describeVerdict("Results", report.verdict));
    console.line(conclusionOf(report));

    if (command.report)
        console.report(*command.report, toJson(report));
    if (command.picture) {
        const Comparison comparison = comparer.makeComparison({}, report.verdict);
        Model bridged = first;
        bridged.apply(comparison.patch);
        const auto noise = [&verdict = comparison.verdict]() -> Result<Shared<Measurements>> {
            if (!verdict.measurements)
                return error("{}", verdict.reason);
            return verdict.measurements;
        };
        render(command, {bridged, &comparison.patch, noise}, console);
    }
    const std::optional<std::string> shortfall = shortfallOf(report.verdict, options.leastSnr);
    if (shortfall)
        console.complain(*shortfall);
    const bool isAsAsked = options.leastSnr ? !shortfall : report.isSame();
    const bool passes = isAsAsked && (report.verdict.isChecked() || !command.requiresChecked);
    return passes ? ExitStatus::Success : ExitStatus::CheckFailed;
}

} // namespace gs::cli
