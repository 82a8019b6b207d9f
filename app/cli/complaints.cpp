#include "app/cli/complaints.h"

#include "core/base/words.h"
#include "core/formats/disk.h"

#include <algorithm>

namespace gs::cli {
namespace {

std::optional<std::string> complaintAboutDifference(const RunReport& report) {
    const auto failed = std::ranges::find_if(report.steps, [](const Step& step) { return step.verdict.fails(); });
    if (failed != report.steps.end())
        return fmt::format("step {0} ({1}, at {2}) differs: {3}. --skip {0} leaves it out.", toCount(failed->number),
                           failed->name(), inQuotes(failed->subject), failed->verdict.reason);
    if (report.verdict.fails())
        return fmt::format("the whole model differs: {}. --stop-after helps to find the step.", report.verdict.reason);
    return std::nullopt;
}

std::optional<std::string> complaintAboutUnchecked(const RunReport& report) {
    for (const Step& step : report.steps)
        if (!step.isSkipped && !step.verdict.isChecked())
            return fmt::format("step {} ({}) was {}", toCount(step.number), step.name(), toString(step.verdict));
    if (!report.verdict.isChecked())
        return "the whole model was " + toString(report.verdict);
    return std::nullopt;
}

} // namespace

std::vector<std::string> complaintsAbout(const RunReport& report, const Command& command, const RunOptions& options) {
    std::optional<std::string> aboutNumbers = complaintAboutDifference(report);
    if (!aboutNumbers)
        aboutNumbers = shortfallOf(report.verdict, options.leastSnr);
    if (!aboutNumbers && command.requiresChecked)
        aboutNumbers = complaintAboutUnchecked(report);

    std::vector<std::string> complaints;
    if (aboutNumbers)
        complaints.push_back(*aboutNumbers);
    for (const ForbiddenPlace& place : report.forbidden)
        complaints.push_back(
            fmt::format("a forbidden {} remains at {}: {}", place.operatorName, inQuotes(place.node), place.reason));
    if (report.target && !report.target->fits())
        complaints.push_back(fmt::format("the model does not fit {}, in {}", report.target->target->name,
                                         formatCount(report.target->problems.size(), "place")));
    for (const auto& file : {command.colouring == Colouring::Target ? std::nullopt : command.picture, command.output})
        if (!complaints.empty() && file)
            complaints.push_back(fmt::format("{} was not written", printablePath(*file)));
    return complaints;
}

} // namespace gs::cli
