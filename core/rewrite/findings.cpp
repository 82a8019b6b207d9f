#include "core/rewrite/findings.h"

#include "core/base/grouping.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs {
namespace {

/// The nodes that read from it or give to it, and those further down a chain, each with its distance.
std::map<NodeId, int> neighboursOf(const Model& model, NodeId node) {
    constexpr std::size_t mostReaders = 16;
    constexpr int farthest = 6;
    std::map<NodeId, int> distances{{node, 0}};
    for (const ValueId operand : model[node].operands)
        if (operand && model.producer(operand) && distances.size() <= mostReaders)
            distances.emplace(model.producer(operand), 1);
    std::vector<NodeId> front{node};
    for (int distance = 1; distance <= farthest; ++distance) {
        std::vector<NodeId> next;
        for (const NodeId id : front)
            for (const ValueId result : model[id].results)
                for (const Use& use : model.uses(result))
                    if (next.size() < mostReaders && distances.emplace(use.node, distance).second)
                        next.push_back(use.node);
        front = std::move(next);
    }
    return distances;
}

/// Each rule comes with the first pass that has it. Those for a whole graph concern no node.
std::vector<std::pair<const Rule*, const Pass*>> distinctRulesOf(std::span<const Pass* const> passes) {
    std::vector<std::pair<const Rule*, const Pass*>> rules;
    std::set<const Rule*> seen;
    for (const Pass* pass : passes)
        for (const Rule* rule : pass->rules)
            if (!rule->isForWholeGraph && seen.insert(rule).second)
                rules.emplace_back(rule, pass);
    return rules;
}

/// The answer is that at a root which lies `distance` away from the node.
bool concernsNode(const Rule& rule, const Answer& answer, NodeId node, int distance) {
    if (const Rewrite* rewrite = answer.rewrite())
        return distance == 0 || rewrite->roles.contains(node);
    const Miss miss = *answer.whyNot();
    if (miss.isNear)
        return distance <= 1 || miss.culprit == node;
    return !rule.roots.empty() && (distance == 0 || miss.culprit == node);
}

/// The result is empty if the place is no longer a case for the rule.
std::optional<Missed> askAgain(const Missed& missed, const Model& model, const RuleSettings& settings) {
    const Miss cleared{missed.root, "a later step has cleared the way, so the pass would apply if it ran again"};
    if (missed.pass->leavesAlone(model, missed.root, settings) && !missed.rule->isForWholeGraph)
        return std::nullopt;
    const Miss now = propose(*missed.rule, model, missed.root, settings).whyNot().value_or(cleared);
    if (!now.isNear)
        return std::nullopt;
    return missedIn(model, *missed.pass, *missed.rule, missed.root, now);
}

} // namespace

std::vector<Finding> findAllPlaces(const Model& model, const Pass& pass, const RuleSettings& settings,
                                   const std::stop_token& stop) {
    std::vector<Finding> findings;
    for (const GraphId graph : model.graphs()) {
        for (const NodeId id : schedule(model, graph)) {
            const bool isLeftAlone = pass.leavesAlone(model, id, settings);
            for (const Rule* rule : pass.rules) {
                if (!rule->startsFrom(model[id].op) || (isLeftAlone && !rule->isForWholeGraph) || stop.stop_requested())
                    continue;
                std::optional<Miss> miss = propose(*rule, model, id, settings).whyNot();
                if (!miss || miss->isNear)
                    findings.push_back({rule, id, std::move(miss)});
            }
        }
    }
    return findings;
}

std::vector<Finding> findingsAround(const Model& model, NodeId node, std::span<const Pass* const> passes,
                                    const RuleSettings& settings) {
    const std::map<NodeId, int> neighbours = neighboursOf(model, node);
    std::vector<Finding> findings;
    for (const auto& [rule, pass] : distinctRulesOf(passes)) {
        for (const auto& [root, distance] : neighbours) {
            if (!rule->startsFrom(model[root].op) || pass->leavesAlone(model, root, settings))
                continue;
            const Answer answer = propose(*rule, model, root, settings);
            if (concernsNode(*rule, answer, node, distance))
                findings.push_back({rule, root, answer.whyNot()});
        }
    }
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return std::pair(finding.miss.has_value(), finding.miss && !finding.miss->isNear);
    });
    return findings;
}

void settleMisses(std::span<PassResult> passes, const Model& model, const RuleSettings& settings) {
    std::set<std::pair<const Rule*, NodeId>> seen;
    bool hasLaterSteps = false;
    for (auto pass = passes.rbegin(); pass != passes.rend(); ++pass) {
        std::vector<Missed> kept;
        for (const Missed& missed : pass->misses) {
            const bool isNew = seen.emplace(missed.rule, missed.root).second;
            if (!isNew || !model.find(missed.root))
                continue;
            if (std::optional<Missed> current = hasLaterSteps ? askAgain(missed, model, settings) : missed)
                kept.push_back(std::move(*current));
        }
        pass->misses = std::move(kept);
        hasLaterSteps |= pass->steps > 0;
    }
}

std::vector<std::vector<const Missed*>> groupsOf(std::span<const Missed> misses) {
    return groupBy(misses, [](const Missed& missed) { return std::tie(missed.rule, missed.reason); });
}

} // namespace gs
