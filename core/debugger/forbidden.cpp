#include "core/debugger/forbidden.h"

#include "core/base/words.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs {
namespace {

bool removesNode(const Rewrite& rewrite, NodeId id) {
    return std::ranges::any_of(rewrite.patch.nodes,
                               [&](const Change<Node>& change) { return change.id == id && !change.after; });
}

std::string describeMiss(const Model& model, const Rule& rule, NodeId root, const Miss& miss) {
    const Node& culprit = model[miss.culprit];
    const std::string where =
        miss.culprit == root ? "" : fmt::format(" for the {} {}", titleOf(culprit), inQuotes(nameOf(model, culprit)));
    return fmt::format("{} declines{}: {}", rule.name, where, withFlagFor(miss.remedy, miss.reason));
}

/// The result names a rule that would take the node away, or else gives the nearest miss.
std::string whyItRemains(const Model& model, NodeId id, const PassRegistry& registry, const RuleSettings& settings) {
    std::optional<std::string> nearMiss;
    std::optional<std::string> farMiss;
    for (const Pass* pass : registry.catalog()) {
        for (const Rule* rule : pass->rules) {
            const Answer answer = propose(*rule, model, id, settings);
            if (answer.rewrite() && removesNode(*answer.rewrite(), id))
                return fmt::format("the pass {} would remove it, by its rule {}", pass->name, rule->name);
            const std::optional<Miss> miss = answer.whyNot();
            const bool isRulesOwnOperator = std::ranges::count(rule->roots, model[id].op) > 0;
            if (!miss || (!miss->isNear && !isRulesOwnOperator))
                continue;
            std::optional<std::string>& first = miss->isNear ? nearMiss : farMiss;
            first = first.value_or(describeMiss(model, *rule, id, *miss));
        }
    }
    return nearMiss.value_or(farMiss.value_or("no rule removes this operator"));
}

/// A mistyped name would forbid nothing, and so let through what the user wants to keep out.
Result<void> expectNoSlip(const std::string& name, std::vector<std::string_view> candidates) {
    std::ranges::transform(operatorTable(), std::back_inserter(candidates), &OpInfo::name);
    const std::string nearest = suggestion(name, candidates);
    const auto beginsWithName = [&](std::string_view known) {
        return equalIgnoringCase(known.substr(0, name.size()), name);
    };
    if (nearest.empty() && std::ranges::none_of(candidates, beginsWithName))
        return {};
    return error("--forbid names {}, which is no operator.{} CUSTOM stands for all custom ones.", inQuotes(name),
                 nearest);
}

} // namespace

Result<ForbiddenOperators> ForbiddenOperators::fromNames(const std::vector<std::string>& names, const Model& model) {
    if (names.empty())
        return ForbiddenOperators();
    std::vector<std::string_view> candidates;
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            if (model[id].op == Op::Custom)
                candidates.push_back(model[id].customCode);
    ForbiddenOperators forbidden;
    for (const std::string& name : names) {
        const auto table = operatorTable();
        const auto row = std::ranges::find_if(table, [&](const OpInfo& op) {
            return equalIgnoringCase(op.name, name) || equalIgnoringCase(op.title, name);
        });
        if (row != table.end()) {
            forbidden._builtins.insert(row->op);
        } else if (std::ranges::count(candidates, name) > 0) {
            forbidden._customCodes.insert(name);
        } else {
            GS_CHECK(expectNoSlip(name, candidates));
            forbidden._notices.push_back(
                fmt::format("--forbid takes {} for a custom operator, which this model lacks", inQuotes(name)));
        }
    }
    return forbidden;
}

std::vector<ForbiddenPlace> ForbiddenOperators::placesIn(const Model& model, const PassRegistry& registry,
                                                         const RuleSettings& settings) const {
    if (_builtins.empty() && _customCodes.empty())
        return {};
    std::vector<ForbiddenPlace> places;
    for (const GraphId graph : model.graphs())
        for (const NodeId id : schedule(model, graph))
            if (const Node& node = model[id]; _builtins.contains(node.op) || _customCodes.contains(node.customCode))
                places.push_back(
                    {operatorNameOf(node), nameOf(model, node), whyItRemains(model, id, registry, settings)});
    return places;
}

} // namespace gs
