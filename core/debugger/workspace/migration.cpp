#include "core/debugger/workspace/migration.h"

#include <algorithm>

namespace gs::workspace {
namespace {

/// Graphstep 0.1 had a rule for each kind of edit, which is read as a stand-in of that name.
void migrateBreakpoints(std::vector<Breakpoint>& breakpoints) {
    for (Breakpoint& breakpoint : breakpoints) {
        const Rule* const* rule = std::get_if<const Rule*>(&breakpoint.target);
        if (const auto kind = rule && !(*rule)->propose ? editKindNamed((*rule)->name) : std::nullopt)
            breakpoint.target = *kind;
    }
}

/// A point that was dropped, or never was there, becomes one past the end, which vetting refuses.
void dropPoints(Workspace& workspace, const std::set<Timeline::Point>& dropped) {
    std::vector<Timeline::Entry> kept;
    std::map<Timeline::Point, Timeline::Point> newPoints{{Timeline::Point(), Timeline::Point()}};
    const auto translate = [&](Timeline::Point point) {
        return newPoints.contains(point) ? newPoints[point] : Timeline::Point(workspace.steps.size());
    };
    for (std::size_t index = 0; index < workspace.steps.size(); ++index) {
        if (dropped.contains(Timeline::Point(index)))
            continue;
        newPoints[Timeline::Point(index)] = Timeline::Point(kept.size());
        kept.push_back({translate(workspace.steps[index].parent), std::move(workspace.steps[index].step)});
    }
    for (Branch& branch : workspace.branches)
        std::ranges::transform(branch.line, branch.line.begin(), translate);
    workspace.steps = std::move(kept);
}

/// An old comparison has the plan of the branch that it was made from.
BranchId branchWithPlan(const Branches& branches, const Plan& plan) {
    for (const BranchId id : branches.ids())
        if (branches[id].plan == plan)
            return id;
    fail("a comparison is malformed");
}

void migrateComparisons(Workspace& workspace, const std::vector<OldBranch>& old) {
    Branches stored;
    stored.swap(workspace.branches);
    Indexed<BranchId, Place> newPlaces(stored.size());
    for (const BranchId id : stored.ids())
        if (!old[id.index()].comparison)
            newPlaces[id].branch = workspace.branches.add(stored[id]);

    std::set<Timeline::Point> comparisonPoints;
    for (const BranchId id : stored.ids()) {
        if (const Shared<OldComparison>& comparison = old[id.index()].comparison) {
            const Step& step = comparison->step;
            newPlaces[id].branch = branchWithPlan(workspace.branches, stored[id].plan);
            newPlaces[id].comparison = workspace.comparisons.add(
                share(Comparison{step.subject, step.patch, comparison->distinctions, step.verdict}));
            comparisonPoints.insert(stored[id].line.begin(), stored[id].line.end());
        }
    }
    dropPoints(workspace, comparisonPoints);

    const auto translate = [&](Place& place) {
        if (place.branch.index() >= newPlaces.size())
            fail("the cursor is malformed");
        const Place& moved = newPlaces[place.branch];
        place = {moved.branch, moved.comparison ? StepNumber::None : place.position, moved.comparison};
    };
    translate(workspace.place);
    std::ranges::for_each(workspace.history.past, translate);
    std::ranges::for_each(workspace.history.undone, translate);
}

} // namespace

void migrate(Workspace& workspace, const OldFields& old) {
    migrateBreakpoints(workspace.breakpoints);
    if (std::ranges::any_of(old.branches, [](const OldBranch& branch) { return branch.comparison != nullptr; }))
        migrateComparisons(workspace, old.branches);
}

} // namespace gs::workspace
