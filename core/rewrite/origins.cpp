#include "core/rewrite/origins.h"

#include <algorithm>

namespace gs {
namespace {

/// Takes the lineage through a step, from its side `from` to the other.
void trace(Lineage& lineage, const Step& step, Side from) {
    const auto isRewritten = [&](const Change<Node>& change) { return !step.footprint.bystanders.contains(change.id); };
    std::size_t met = 0;
    for (const Change<Node>& change : step.patch.nodes)
        met += isRewritten(change) && on(from, change) ? lineage.nodes.erase(change.id) : 0;
    if (met == 0)
        return;
    lineage.steps.push_back(step.number);
    for (const Change<Node>& change : step.patch.nodes)
        if (isRewritten(change) && on(from == Side::Before ? Side::After : Side::Before, change))
            lineage.nodes.insert(change.id);
}

} // namespace

Lineage originsOf(NodeId node, std::span<const Step* const> steps) {
    Lineage lineage{{node}, {}};
    for (auto step = steps.rbegin(); step != steps.rend(); ++step)
        trace(lineage, **step, Side::After);
    return lineage;
}

Lineage fateOf(NodeId node, std::span<const Step* const> steps) {
    Lineage lineage{{node}, {}};
    for (const Step* step : steps)
        trace(lineage, *step, Side::Before);
    return lineage;
}

Unrollings unrollingsIn(std::span<const Step* const> steps) {
    Unrollings unrollings;
    for (const Step* step : steps) {
        const std::vector<Change<Node>>& changes = step->patch.nodes;
        const auto makesPart = [](const Change<Node>& change) {
            return !change.before && info(change.after->op).has(Trait::UnrolledPart);
        };
        const auto parts = static_cast<std::size_t>(std::ranges::count_if(changes, makesPart));
        Id<Unrolling> origin = unrollings.ofNode.valueAt(step->root);
        if (const auto root = std::ranges::find(changes, step->root, &Change<Node>::id);
            root != changes.end() && (step->cause != StepNumber::None || parts > 0))
            origin = unrollings.all.add({step->root, root->before, step->subject, origin, parts});
        for (const Change<Node>& change : changes) {
            if (change.before || !origin)
                continue;
            unrollings.ofNode.resize(std::max(unrollings.ofNode.size(), change.id.index() + 1));
            unrollings.ofNode[change.id] = origin;
        }
    }
    return unrollings;
}

} // namespace gs
