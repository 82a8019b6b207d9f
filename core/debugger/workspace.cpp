#include "core/debugger/workspace.h"

namespace gs {

Workspace Workspace::forModel(Opened opened, const std::filesystem::path& file, Plan plan) {
    Source source{file.filename().string(), opened.format, std::move(opened.notices), share(std::move(opened.model))};
    return forRun(std::move(source), {"As opened", std::move(plan)}, {});
}

Workspace Workspace::forRun(Source source, Branch branch, std::vector<Step> steps) {
    Workspace workspace{std::move(source)};
    for (Step& step : steps) {
        workspace.steps.push_back({branch.pointAfter(branch.lastStep()), std::move(step)});
        branch.line.emplace_back(branch.line.size());
    }
    workspace.place.position = branch.lastStep();
    workspace.branches.add(std::move(branch));
    return workspace;
}

std::vector<Step> Workspace::stepsUpTo(StepNumber last) const {
    std::vector<Step> line;
    for (const Timeline::Point point : std::span(branch().line).first(toCount(last)))
        line.push_back(steps[point.index()].step);
    return line;
}

Model Workspace::modelAtCursor() const {
    Model model = *original;
    for (const Timeline::Point point : std::span(branch().line).first(toCount(place.position)))
        model.apply(steps[point.index()].step.patch);
    if (place.comparison)
        model.apply(comparisons[place.comparison]->patch);
    return model;
}

} // namespace gs
