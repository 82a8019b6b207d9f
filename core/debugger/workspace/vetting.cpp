#include "core/debugger/workspace/vetting.h"

#include "core/base/words.h"
#include "core/debugger/options.h"
#include "core/interpreter/interpreter.h"
#include "core/ir/assembly.h"
#include "core/ir/validation.h"

#include <algorithm>
#include <cmath>

namespace gs::workspace {
namespace {

void require(bool holds, std::string_view what) {
    if (!holds)
        fail("{} is malformed", what);
}

void vetAttributes(const Patch& patch) {
    for (const Change<Node>& change : patch.nodes) {
        if (!change.after)
            continue;
        Node conformed{.op = change.after->op};
        for (const auto& [name, value] : change.after->attributes) {
            orFail(setAttribute(conformed, name, value));
            require(!conformed.attributes.has(name) || *conformed.attributes.find(name) == value, "an attribute");
        }
    }
    if (patch.manifest && patch.manifest->after)
        for (const std::string& note : patch.manifest->after->unreadable)
            require(printable(note) == note, "a note");
}

void vetTensor(const Tensor& tensor) {
    const auto count = tensor.type.shape ? elementCount(*tensor.type.shape) : std::nullopt;
    require(count && reinterpret_cast<std::uintptr_t>(tensor.data.data()) % 8 == 0 &&
                capture([&] { return *count * widthOf(tensor.type.element); }) == tensor.data.size(),
            "a tensor's data");
}

void vetVerdict(const Verdict& verdict) {
    const auto isRatio = [](double decibels) { return std::abs(decibels) <= 2 * exactDecibels; };
    require(isRatio(verdict.snr.value_or(0)), "a signal-to-noise ratio");
    if (verdict.measurements)
        for (const TensorLoss& tensor : verdict.measurements->tensors)
            require(isRatio(tensor.snr) && isRatio(tensor.drop) && isRatio(tensor.alone.value_or(0)),
                    "a signal-to-noise ratio");
    if (const Shared<Difference>& difference = verdict.difference) {
        vetTensor(difference->before);
        vetTensor(difference->after);
        require(difference->before.count() == difference->after.count() &&
                    difference->index < difference->before.count(),
                "a difference");
        for (const auto& entry : difference->inputs)
            vetTensor(entry.second);
    }
}

void vetSteps(const Workspace& workspace) {
    Timeline timeline(*workspace.original);
    Model model = *workspace.original;
    Timeline::Point cursor;
    for (const auto& [parent, step] : workspace.steps) {
        require(!parent || parent.index() < timeline.entries().size(), "the timeline");
        require(step.isEdit() || (step.rule() && step.pass()), "a step");
        require(toCount(step.number) == (parent ? toCount(timeline[parent].number) : 0) + 1, "a step");
        vetVerdict(step.verdict);
        vetAttributes(step.patch);
        timeline.carry(model, cursor, parent);
        if (const Result<void> applied = applyChecked(model, step.patch); !applied)
            fail("step {} is damaged: {}", toCount(step.number), applied.error().message);
        cursor = timeline.add(parent, step);
    }
}

void vetPlan(const Plan& plan) {
    for (const PipelineEntry& entry : plan.pipeline)
        if (entry.edits())
            for (const Shared<Edit>& edit : *entry.edits())
                vetAttributes(edit->patch);
    for (const auto& entry : plan.options.byHand)
        require(entry.second.rule != nullptr, "a step by hand");
    for (const auto& entry : plan.options.feed)
        vetTensor(entry.second);
    for (const auto& [name, element] : plan.options.portTypes)
        require(std::ranges::count(portElements, element) > 0, "the type of a port");
    require(plan.options.tolerance.value_or(0) >= 0, "the tolerance");
    require(std::abs(plan.options.leastSnr.value_or(0)) <= exactDecibels, "the least signal-to-noise ratio");
}

void vetShare(const PipelineEntry& entry, std::span<const Timeline::Point> points, const Workspace& workspace) {
    const std::size_t most = entry.edits() ? entry.edits()->size() : points.size();
    require(points.size() <= std::min(most, entry.mostSteps.value_or(most)) && (entry.isEnabled || points.empty()),
            "a pass");
    for (const Timeline::Point point : points)
        require(workspace.steps[point.index()].step.pass() == entry.pass(), "a step");
}

void vetRun(const Branch& branch, const Workspace& workspace) {
    const std::vector<PipelineEntry>& pipeline = branch.plan.pipeline;
    std::vector<Share> shares = branch.sharesUpTo(branch.lastStep());
    require(shares.size() <= pipeline.size() && branch.results.size() <= pipeline.size() &&
                (!branch.verdict || branch.hasAllSteps()),
            "a branch");
    shares.resize(pipeline.size());

    for (std::size_t index = 0, first = 0; index < pipeline.size(); ++index) {
        vetShare(pipeline[index], std::span(branch.line).subspan(first, shares[index].steps), workspace);
        first += shares[index].steps;
    }
    for (std::size_t index = 0; index < branch.results.size(); ++index) {
        const PassResult& result = branch.results[index];
        require(result.steps == shares[index].steps && result.pass == pipeline[index].pass(), "a pass's result");
        for (const Missed& miss : result.misses)
            require(miss.rule && miss.pass && result.pass, "a miss");
    }
}

void vetBranch(const Branch& branch, const Workspace& workspace) {
    vetPlan(branch.plan);
    vetVerdict(branch.verdict.value_or(Verdict()));
    for (Timeline::Point parent; const Timeline::Point point : branch.line) {
        require(point.index() < workspace.steps.size() && workspace.steps[point.index()].parent == parent, "a branch");
        parent = point;
    }
    vetRun(branch, workspace);
}

void vetComparison(const Comparison& comparison, Model original) {
    vetVerdict(comparison.verdict);
    vetAttributes(comparison.patch);
    require(applyChecked(original, comparison.patch).has_value(), "a comparison");
}

void vetPlace(const Place& place, const Workspace& workspace) {
    require(place.branch.index() < workspace.branches.size() &&
                place.position <= workspace.branches[place.branch].lastStep(),
            "the cursor");
    if (place.comparison)
        require(place.comparison.index() < workspace.comparisons.size() && place.position == StepNumber::None,
                "the cursor");
}

} // namespace

void vet(Workspace& workspace, const Patch& original) {
    Model model;
    vetAttributes(original);
    if (const Result<void> applied = applyChecked(model, original); !applied)
        fail("its model is damaged: {}", applied.error().message);
    workspace.original = share(std::move(model));
    workspace.name = workspace.name.substr(workspace.name.rfind('/') + 1);
    for (std::string& notice : workspace.notices)
        notice = printable(notice);
    vetSteps(workspace);
    for (const Branch& branch : workspace.branches)
        vetBranch(branch, workspace);
    for (const Shared<Comparison>& comparison : workspace.comparisons)
        vetComparison(*comparison, *workspace.original);
    for (const std::vector<Place>& places : {{workspace.place}, workspace.history.past, workspace.history.undone})
        for (const Place& place : places)
            vetPlace(place, workspace);
    if (const auto& view = workspace.viewpoint)
        require(std::abs(view->x) < 1e12 && std::abs(view->y) < 1e12 && view->zoom > 1e-9 && view->zoom < 100,
                "the view");
}

} // namespace gs::workspace
