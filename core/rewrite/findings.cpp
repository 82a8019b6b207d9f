#include "core/rewrite/findings.h"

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

} // namespace

std::vector<Finding> survey(const Model& model, const Pass& pass, const RuleSettings& settings,
                            const std::stop_token& stop) {
    std::vector<Finding> findings;
    for (const GraphId graph : model.graphs())
        for (const NodeId id : schedule(model, graph))
            for (const Rule* rule : pass.rules)
                if (rule->startsFrom(model[id].op) && !stop.stop_requested())
                    if (const Outcome outcome = propose(*rule, model, id, settings); outcome || outcome.error().isNear)
                        findings.push_back({rule, id, outcome ? std::nullopt : std::optional(outcome.error())});
    return findings;
}

std::vector<Finding> findingsAround(const Model& model, NodeId node, std::span<const Pass> catalog,
                                    const RuleSettings& settings) {
    const std::map<NodeId, int> neighbours = neighboursOf(model, node);
    std::vector<Finding> findings;
    std::set<const Rule*> asked;
    for (const Pass& pass : catalog) {
        for (const Rule* rule : pass.rules) {
            for (const auto& [root, distance] : asked.contains(rule) ? std::map<NodeId, int>() : neighbours) {
                if (!rule->startsFrom(model[root].op))
                    continue;
                const Outcome outcome = propose(*rule, model, root, settings);
                if (outcome && (root == node || outcome->roles.contains(node)))
                    findings.push_back({rule, root, std::nullopt});
                if (outcome)
                    continue;
                const Miss& miss = outcome.error();
                if (miss.isNear ? distance <= 1 || miss.culprit == node
                                : !rule->roots.empty() && (root == node || miss.culprit == node))
                    findings.push_back({rule, root, miss});
            }
            asked.insert(rule);
        }
    }
    std::ranges::stable_sort(findings, {}, [](const Finding& finding) {
        return !finding.miss ? 0 : finding.miss->isNear ? 1 : 2;
    });
    return findings;
}

void settleMisses(std::span<PassResult> passes, const Model& model, const RuleSettings& settings) {
    std::set<std::pair<const Rule*, NodeId>> seen;
    for (std::size_t index = passes.size(), laterSteps = 0; index-- > 0; laterSteps += passes[index].steps) {
        std::vector<Missed> kept;
        for (Missed& missed : passes[index].misses) {
            if (!model.find(missed.root) || !seen.emplace(missed.rule, missed.root).second)
                continue;
            if (laterSteps == 0) {
                kept.push_back(std::move(missed));
                continue;
            }
            const Outcome outcome = propose(*missed.rule, model, missed.root, settings);
            const Miss now =
                outcome ? Miss{missed.root, "a later step has cleared the way, so the pass would apply if it ran again"}
                        : outcome.error();
            if (now.isNear)
                kept.push_back(missedIn(model, *missed.pass, *missed.rule, missed.root, now));
        }
        passes[index].misses = std::move(kept);
    }
}

std::vector<std::vector<const Missed*>> groupsOf(std::span<const Missed> misses) {
    std::vector<std::vector<const Missed*>> groups;
    std::map<std::pair<const Rule*, std::string_view>, std::size_t> places;
    for (const Missed& missed : misses) {
        const std::size_t place = places.try_emplace({missed.rule, missed.reason}, groups.size()).first->second;
        groups.resize(std::max(groups.size(), place + 1));
        groups[place].push_back(&missed);
    }
    return groups;
}

} // namespace gs
