#include "app/workspace/vetting.h"

#include "core/base/words.h"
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
                attempt([&] { return *count * widthOf(tensor.type.element); }) == tensor.data.size(),
            "a tensor's data");
}

void vetVerdict(const Verdict& verdict) {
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

void vetSteps(const views::Workspace& workspace) {
    Timeline timeline(*workspace.original);
    Model model = *workspace.original;
    Timeline::Point cursor;
    for (const auto& [parent, step] : workspace.steps) {
        require(!parent || parent.index() < timeline.entries().size(), "the timeline");
        require(step.rule && toCount(step.number) == (parent ? toCount(timeline[parent].number) : 0) + 1, "a step");
        vetVerdict(step.verdict);
        vetAttributes(step.patch);
        timeline.carry(model, cursor, parent);
        if (const Result<void> applied = applyChecked(model, step.patch); !applied)
            fail("step {} is damaged: {}", toCount(step.number), applied.error().message);
        cursor = timeline.add(parent, step);
    }
}

void vetPlan(const Plan& plan) {
    for (const PipelineEntry& entry : plan.pipeline) {
        require(entry.pass && (entry.edits.empty() || entry.pass == &editPass()), "the pipeline");
        for (const Shared<Edit>& edit : entry.edits) {
            require(edit->rule != nullptr, "an edit");
            vetAttributes(edit->patch);
        }
    }
    for (const auto& entry : plan.options.byHand)
        require(entry.second.rule != nullptr, "a step by hand");
    for (const auto& entry : plan.options.feed)
        vetTensor(entry.second);
    require(plan.options.check.tolerance.value_or(0) >= 0, "the tolerance");
}

void vetRun(const views::Branch& branch, const views::Workspace& workspace) {
    const std::vector<PipelineEntry>& pipeline = branch.plan.pipeline;
    const std::vector<std::size_t> counts = stepsPerEntry(branch.results, StepNumber{branch.line.size()});
    require(counts.size() <= pipeline.size() && branch.results.size() <= pipeline.size() &&
                (!branch.verdict || branch.results.size() == pipeline.size()),
            "a future");
    for (std::size_t index = 0, first = 0; index < pipeline.size(); ++index) {
        const PipelineEntry& entry = pipeline[index];
        const std::size_t count = index < counts.size() ? counts[index] : 0;
        const std::size_t most = !entry.isEnabled ? 0 : entry.pass == &editPass() ? entry.edits.size() : count;
        require(count <= std::min(most, entry.mostSteps.value_or(most)), "a pass");
        for (const std::size_t end = first + count; first < end; ++first)
            require(workspace.steps[branch.line[first].index()].step.pass == entry.pass, "a step");
        if (index >= branch.results.size())
            continue;
        require(branch.results[index].steps == count && branch.results[index].pass == entry.pass, "a pass's result");
        for (const Missed& miss : branch.results[index].misses)
            require(miss.rule && miss.pass, "a miss");
    }
}

void vetFuture(const views::Branch& branch, const views::Workspace& workspace) {
    vetPlan(branch.plan);
    vetVerdict(branch.verdict.value_or(Verdict()));
    for (Timeline::Point parent; const Timeline::Point point : branch.line)
        require(point.index() < workspace.steps.size() &&
                    workspace.steps[point.index()].parent == std::exchange(parent, point),
                "a future");
    if (!branch.comparison)
        return vetRun(branch, workspace);
    const auto isItsRun = [&](const views::Branch& other) { return !other.comparison && other.plan == branch.plan; };
    require(branch.line.size() == 1 && branch.verdict && branch.results.empty() &&
                std::ranges::any_of(workspace.branches, isItsRun),
            "a comparison");
}

} // namespace

void vet(views::Workspace& workspace, const Patch& original) {
    Model model;
    vetAttributes(original);
    if (const Result<void> applied = applyChecked(model, original); !applied)
        fail("its model is damaged: {}", applied.error().message);
    workspace.original = share(std::move(model));
    workspace.name = workspace.name.substr(workspace.name.rfind('/') + 1);
    for (std::string& notice : workspace.notices)
        notice = printable(notice);
    vetSteps(workspace);
    for (const views::Branch& branch : workspace.branches)
        vetFuture(branch, workspace);
    for (const std::vector<views::Place>& places :
         {{workspace.place}, workspace.history.past, workspace.history.undone})
        for (const views::Place& place : places)
            require(place.branch < workspace.branches.size() &&
                        toCount(place.position) <= workspace.branches[place.branch].line.size(),
                    "the cursor");
    if (const auto& view = workspace.viewpoint)
        require(std::abs(view->x) < 1e12 && std::abs(view->y) < 1e12 && view->zoom > 1e-9 && view->zoom < 100,
                "the view");
}

} // namespace gs::workspace
