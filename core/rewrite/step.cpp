#include "core/rewrite/step.h"

#include "core/rewrite/edit.h"

#include <algorithm>

namespace gs {

bool Step::isEdit() const {
    return pass == &editPass();
}

bool Step::rewrites(NodeId node) const {
    return !footprint.bystanders.contains(node) && std::ranges::count(patch.nodes, node, &Change<Node>::id) > 0;
}

Missed missedIn(const Model& model, const Pass& pass, const Rule& rule, NodeId root, const Miss& miss) {
    return {&pass,
            &rule,
            root,
            miss.culprit,
            nameOf(model, model[root]),
            nameOf(model, model[miss.culprit]),
            titleOf(model[miss.culprit]),
            miss.reason};
}

std::string_view explain(Ending ending) {
    switch (ending) {
    case Ending::StepBudget: return "it reached the limit of a million steps";
    case Ending::GrowthBudget: return "the model has grown by as many operators as the budget allows";
    case Ending::Cancelled: return "it was cancelled";
    case Ending::Refused: return "an edit, or a step that was asked for by hand, does not apply";
    default: return "";
    }
}

} // namespace gs
