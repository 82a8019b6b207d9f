#include "core/rewrite/step.h"
#include "core/ops/dialect.h"

#include <algorithm>

namespace gs {

Step Step::fromEdit(const Edit& edit, StepNumber number) {
    Step step{.number = number,
              .author = edit.kind,
              .graph = edit.graph,
              .subject = edit.subject,
              .patch = edit.patch,
              .footprint = {.graph = edit.graph},
              .verdict = Verdict::pending()};
    for (const Change<Node>& change : edit.patch.nodes)
        if (change.before && change.after && change.before->attributes == change.after->attributes)
            step.footprint.bystanders.insert(change.id);
    return step;
}

std::string_view Step::name() const {
    return isEdit() ? toString(std::get<EditKind>(author)) : rule()->name;
}

std::string_view Step::description() const {
    return isEdit() ? summaryOf(std::get<EditKind>(author)) : rule()->law;
}

std::string_view Step::passName() const {
    return isEdit() ? editsName : pass()->name;
}

bool Step::rewrites(NodeId node) const {
    return !footprint.bystanders.contains(node) && std::ranges::count(patch.nodes, node, &Change<Node>::id) > 0;
}

std::optional<Verdict> gravestVerdictOf(std::span<const Step* const> steps) {
    const Verdict* worst = nullptr;
    for (const Step* step : steps)
        if (!step->isSkipped && (!worst || step->verdict.gravity() > worst->gravity()))
            worst = &step->verdict;
    return worst ? std::optional(*worst) : std::nullopt;
}

Missed missedIn(const Model& model, const Pass& pass, const Rule& rule, NodeId root, const Miss& miss) {
    return {&pass,
            &rule,
            root,
            miss.culprit,
            nameOf(model, model[root]),
            nameOf(model, model[miss.culprit]),
            titleOf(model[miss.culprit]),
            miss.reason,
            miss.remedy,
            needsLowering(model[root].op)};
}

std::string_view explain(Ending ending) {
    switch (ending) {
    case Ending::StepBudget: return "it reached the limit of a million steps";
    case Ending::GrowthBudget: return "the model has grown by as many operators as the budget allows";
    case Ending::Cancelled: return "it was cancelled";
    case Ending::Refused: return "what was asked of it cannot be done";
    default: return "";
    }
}

} // namespace gs
