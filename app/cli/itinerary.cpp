#include "app/cli/itinerary.h"

#include "app/cli/port_options.h"
#include "app/feeding.h"
#include "core/base/words.h"
#include "core/formats/files.h"

namespace gs::cli {
namespace {

ResolvedPlan recordedIn(const views::Workspace& opened, const Command& command) {
    const views::Branch& branch = opened.branches[opened.place.branch];
    if (branch.comparison)
        fail("{}: the workspace shows a comparison. Save it at a step of a run", printablePath(*command.model));
    const StepNumber cursor = opened.place.position;
    const StepNumber last =
        !command.stopAfter
            ? cursor
            : std::min(*command.stopAfter, command.plan.pipeline.empty() ? StepNumber{branch.line.size()} : cursor);
    const RunOptions& wanted = command.plan.options;
    if ((!wanted.skip.empty() && *wanted.skip.begin() <= last) ||
        (!wanted.byHand.empty() && wanted.byHand.begin()->first <= last))
        fail("{}: its first {} are recorded, and can be changed only in the window", printablePath(*command.model),
             formatCount(toCount(last), "step"));
    ResolvedPlan itinerary{endingAfter(branch.plan, branch.results, last), opened.stepsUpTo(last),
                           stepsPerEntry(branch.results, last)};
    for (Step& step : itinerary.recorded)
        step.verdict = wanted.verifies ? step.verdict : Verdict::notChecked("checks are turned off");
    return itinerary;
}

void takeOptions(RunOptions& options, const RunOptions& wanted) {
    options.state = wanted.state ? wanted.state : options.state;
    options.skip.insert(wanted.skip.begin(), wanted.skip.end());
    options.byHand.insert(wanted.byHand.begin(), wanted.byHand.end());
    options.disabled.insert(wanted.disabled.begin(), wanted.disabled.end());
    options.verifies &= wanted.verifies;
    options.check.tolerance = wanted.check.tolerance ? wanted.check.tolerance : options.check.tolerance;
}

} // namespace

Result<ResolvedPlan> itineraryOf(const Command& command, const views::Workspace& opened) {
    return capture([&] {
        ResolvedPlan itinerary = recordedIn(opened, command);
        Plan& plan = itinerary.plan;
        takeOptions(plan.options, command.plan.options);
        if (!command.ports.empty() || !command.feeds.empty()) {
            Model model = *opened.original;
            for (const Step& step : itinerary.recorded)
                model.apply(step.patch);
            if (std::vector<Shared<Edit>> edits = makeEdits(command.ports, model); !edits.empty())
                plan.pipeline.push_back({.pass = &editPass(), .edits = std::move(edits)});
            addFeed(plan, orFail(loadFeed(model, command.feeds)));
        }
        plan.pipeline.insert(plan.pipeline.end(), command.plan.pipeline.begin(), command.plan.pipeline.end());
        return itinerary;
    });
}

} // namespace gs::cli
