#include "app/cli/forbidden.h"

#include "core/base/words.h"
#include "core/ops/schedule.h"
#include "passes/catalog.h"

#include <QLatin1String>

#include <algorithm>

namespace gs::cli {
namespace {

bool sameLetters(std::string_view a, std::string_view b) {
    return QLatin1String(a.data(), std::ssize(a))
               .compare(QLatin1String(b.data(), std::ssize(b)), Qt::CaseInsensitive) == 0;
}

/// A rule that would take the node away, or else the nearest miss.
std::string whyItRemains(const Model& model, NodeId id, const RuleSettings& settings) {
    std::optional<std::pair<bool, std::string>> nearest;
    for (const Pass& pass : passCatalog()) {
        for (const Rule* rule : pass.rules) {
            if (!rule->startsFrom(model[id].op))
                continue;
            const Outcome outcome = propose(*rule, model, id, settings);
            if (outcome && std::ranges::any_of(outcome->patch.nodes, [&](const Change<Node>& change) {
                    return change.id == id && !change.after;
                }))
                return fmt::format("the pass {} would remove it, by its rule {}", pass.name, rule->name);
            if (outcome || (rule->roots.empty() && !outcome.error().isNear) ||
                (nearest && nearest->first >= outcome.error().isNear))
                continue;
            const Node& culprit = model[outcome.error().culprit];
            const std::string where = outcome.error().culprit == id ? ""
                                                                    : fmt::format(" for the {} {}", titleOf(culprit),
                                                                                  inQuotes(nameOf(model, culprit)));
            nearest = {outcome.error().isNear,
                       fmt::format("{} declines{}: {}", rule->name, where, outcome.error().reason)};
        }
    }
    return nearest ? nearest->second : "no rule removes this operator";
}

} // namespace

Result<ForbiddenOperators> ForbiddenOperators::named(const std::vector<std::string>& names, const Model& model) {
    std::vector<std::string_view> candidates;
    for (const GraphId graph : names.empty() ? std::vector<GraphId>() : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            if (model[id].op == Op::Custom)
                candidates.push_back(model[id].customCode);
    ForbiddenOperators forbidden;
    for (const std::string& name : names) {
        const auto table = operatorTable();
        const auto row = std::ranges::find_if(
            table, [&](const OpInfo& op) { return sameLetters(op.name, name) || sameLetters(op.title, name); });
        if (row != table.end()) {
            forbidden._builtins.insert(row->op);
        } else if (std::ranges::count(candidates, name) > 0) {
            forbidden._customCodes.insert(name);
        } else {
            std::ranges::transform(table, std::back_inserter(candidates), &OpInfo::name);
            return error("--forbid names {}, which is no operator.{} CUSTOM stands for all custom ones.",
                         inQuotes(name), suggestion(name, candidates));
        }
    }
    return forbidden;
}

std::vector<ForbiddenPlace> ForbiddenOperators::placesIn(const Model& model, const RuleSettings& settings) const {
    std::vector<ForbiddenPlace> places;
    for (const GraphId graph : _builtins.empty() && _customCodes.empty() ? std::vector<GraphId>() : model.graphs())
        for (const NodeId id : schedule(model, graph))
            if (const Node& node = model[id]; _builtins.contains(node.op) || _customCodes.contains(node.customCode))
                places.push_back({operatorNameOf(node), nameOf(model, node), whyItRemains(model, id, settings)});
    return places;
}

} // namespace gs::cli
