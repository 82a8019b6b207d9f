#include "core/debugger/request.h"

#include "core/base/words.h"
#include "core/debugger/feeding.h"
#include "core/debugger/options.h"
#include "core/debugger/workspace/workspace_file.h"
#include "core/formats/disk.h"

#include <algorithm>

namespace gs {
namespace {

/// Without passes of its own, a request may stop at any recorded step. With them, it goes on from the cursor.
StepNumber lastStepToReplay(const RunRequest& request, const Workspace& opened) {
    const StepNumber cursor = opened.place.position;
    if (!request.stopAfter)
        return cursor;
    return std::min(*request.stopAfter, request.plan.pipeline.empty() ? opened.branch().lastStep() : cursor);
}

bool changesStepsUpTo(const RunOptions& options, StepNumber last) {
    return (!options.skip.empty() && *options.skip.begin() <= last) ||
           (!options.byHand.empty() && options.byHand.begin()->first <= last);
}

Result<void> addEditsAndFeed(ResolvedPlan& resolved, const RunRequest& request, Model model) {
    for (const Step& step : resolved.recorded)
        model.apply(step.patch);
    GS_TRY(edits, makePortEdits(request.ports, model));
    if (!edits.empty())
        resolved.plan.pipeline.push_back({std::move(edits)});
    GS_TRY(feed, loadFeed(model, request.feeds, request.labels, request.largeBatches));
    resolved.notices = feed.notices;
    return addFeed(resolved.plan.options, model, feed);
}

Branch branchOf(const ResolvedPlan& resolved, const Branch& saved) {
    Branch branch{"As opened", resolved.plan};
    branch.line.assign(saved.line.begin(), saved.line.begin() + std::ssize(resolved.recorded));
    for (const Share& share : resolved.shares)
        branch.results.push_back({branch.plan.pipeline[branch.results.size()].pass(), share.steps});
    return branch;
}

} // namespace

Result<ResolvedPlan> resolveRequest(const RunRequest& request, const Workspace& opened,
                                    const std::filesystem::path& file) {
    if (opened.place.comparison)
        return error("{}: the workspace shows a comparison. Save it at a step of a run", printablePath(file));
    const StepNumber last = lastStepToReplay(request, opened);
    if (changesStepsUpTo(request.plan.options, last))
        return error("{}: its first {} are recorded, and can be changed only in the window", printablePath(file),
                     formatCount(toCount(last), "step"));

    ResolvedPlan resolved = ResolvedPlan::forReplay(opened.branch(), opened.stepsUpTo(last));
    if (!request.plan.options.verifies)
        for (Step& step : resolved.recorded)
            step.verdict = Verdict::checksTurnedOff();
    for (const RunOption& option : runOptionTable())
        option.merge(resolved.plan.options, request.plan.options);
    if (!request.ports.empty() || !request.feeds.empty() || !request.labels.empty()) {
        GS_CHECK(addEditsAndFeed(resolved, request, *opened.original));
    }
    std::ranges::copy(request.plan.pipeline, std::back_inserter(resolved.plan.pipeline));
    return resolved;
}

Result<Workspace> openForRequest(const std::filesystem::path& file, const RunRequest& request, PassRegistry& registry) {
    GS_TRY(opened, workspace::open(file, registry));
    const bool isModel = !workspace::hasWorkspaceSuffix(file);
    if (!isModel && request.plan == Plan() && request.ports.empty() && request.feeds.empty() && request.labels.empty())
        return std::move(opened);

    GS_TRY(resolved, resolveRequest(request, opened, file));
    if (isModel && request.plan.pipeline.empty())
        for (const Pass* pass : registry.suggestPasses(*opened.original))
            resolved.plan.pipeline.push_back({pass});

    opened.notices.insert(opened.notices.end(), resolved.notices.begin(), resolved.notices.end());
    Branch branch = branchOf(resolved, opened.branch());
    const StepNumber position = branch.lastStep();
    if (isModel)
        opened.branches.clear();
    opened.place = {opened.branches.add(std::move(branch)), position};
    return std::move(opened);
}

} // namespace gs
