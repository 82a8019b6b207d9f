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

std::map<NodeId, NodeId> replacementsIn(const Patch& patch) {
    std::unordered_map<ValueId, const Change<Node>*> removedProducers;
    std::unordered_map<ValueId, const Change<Node>*> addedProducers;
    for (const Change<Node>& change : patch.nodes)
        if (!change.before || !change.after)
            for (const ValueId result : (change.before ? change.before : change.after)->results)
                (change.before ? removedProducers : addedProducers)[result] = &change;

    std::map<NodeId, NodeId> replacements;
    std::set<NodeId> replaced;
    std::vector<std::pair<const Node*, const Node*>> inOnePlace;
    const auto pairProducers = [&](ValueId old, ValueId now) {
        if (!removedProducers.contains(old) || !addedProducers.contains(now))
            return;
        const Change<Node>& removed = *removedProducers[old];
        const Change<Node>& added = *addedProducers[now];
        if (replaced.contains(removed.id) || replacements.contains(added.id) ||
            removed.before->graph != added.after->graph)
            return;
        replaced.insert(removed.id);
        replacements[added.id] = removed.id;
        inOnePlace.emplace_back(removed.before.get(), added.after.get());
    };
    for (const Change<Node>& change : patch.nodes) {
        if (change.before && change.after)
            inOnePlace.emplace_back(change.before.get(), change.after.get());
        else if (change.after && !change.after->results.empty())
            pairProducers(change.after->results[0], change.after->results[0]);
    }
    while (!inOnePlace.empty()) {
        const auto [old, now] = inOnePlace.back();
        inOnePlace.pop_back();
        for (std::size_t slot = 0; slot < std::min(old->operands.size(), now->operands.size()); ++slot)
            pairProducers(old->operands[slot], now->operands[slot]);
    }
    return replacements;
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
