#include "core/formats/text/patch_lines.h"

#include "core/base/words.h"
#include "core/formats/text/speller.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_set>

namespace gs::text {
namespace {

/// Each node comes after those that it reads from.
std::vector<const Node*> inFlowOrder(const Patch& patch, Side side) {
    std::vector<std::pair<std::pair<Order, NodeId>, const Node*>> sorted;
    std::unordered_map<ValueId, const Node*> producers;
    for (const Change<Node>& change : patch.nodes) {
        if (const Node* node = on(side, change).get()) {
            sorted.push_back({{node->order, change.id}, node});
            for (const ValueId result : node->results)
                producers[result] = node;
        }
    }
    std::ranges::sort(sorted, std::greater());

    std::vector<std::pair<const Node*, bool>> stack;
    stack.reserve(sorted.size());
    for (const auto& entry : sorted)
        stack.emplace_back(entry.second, false);
    std::vector<const Node*> order;
    std::unordered_set<const Node*> seen;
    while (!stack.empty()) {
        const auto [node, isReady] = stack.back();
        stack.pop_back();
        if (isReady) {
            order.push_back(node);
            continue;
        }
        const bool isNew = seen.insert(node).second;
        if (!isNew)
            continue;
        stack.emplace_back(node, true);
        for (auto operand = node->operands.rbegin(); operand != node->operands.rend(); ++operand)
            if (const auto producer = producers.find(*operand); producer != producers.end())
                stack.emplace_back(producer->second, false);
    }
    return order;
}

/// Converters join the names of all that they fused, which would leave no room for the operator. So a long name is
/// cut to the end of its first part, with a number if another has come to the same.
class Abbreviations {
public:
    void label(Speller& speller, const Overlay& view, ValueId id) {
        constexpr std::size_t longestName = 20;
        if (!id || view[id].name.size() <= longestName)
            return;
        std::string_view end = std::string_view(view[id].name).substr(0, view[id].name.find(';'));
        while (end.size() > longestName && end.find('/') < end.size() - 1)
            end.remove_prefix(end.find('/') + 1);
        std::vector<std::string>& alike = _namesByEnd[std::string(end)];
        auto place = std::ranges::find(alike, view[id].name);
        if (place == alike.end())
            place = alike.insert(place, view[id].name);
        speller.label(id,
                      std::string(end) + (place == alike.begin() ? "" : fmt::format(".{}", place - alike.begin() + 1)));
    }

private:
    std::map<std::string, std::vector<std::string>> _namesByEnd;
};

std::string lineOf(Speller& speller, Abbreviations& abbreviations, const Overlay& view, const Node& node) {
    for (const ValueId id : node.operands)
        abbreviations.label(speller, view, id);
    std::string results;
    for (const ValueId id : node.results) {
        abbreviations.label(speller, view, id);
        results += (results.empty() ? "" : ", ") + speller.name(id);
    }
    return results + (results.empty() ? "" : " = ") + speller.operation(node);
}

std::vector<PatchLine> operatorLines(const Patch& patch, Side side, const Overlay& view, Speller& speller,
                                     Abbreviations& abbreviations) {
    std::unordered_map<const Node*, NodeId> ids;
    for (const Change<Node>& change : patch.nodes)
        ids[on(side, change).get()] = change.id;
    std::vector<PatchLine> lines;
    for (const Node* node : inFlowOrder(patch, side)) {
        const ValueId result = node->results.empty() ? ValueId() : node->results[0];
        lines.push_back(
            {side, lineOf(speller, abbreviations, view, *node), PatchLine::Kind::Operator, result, ids[node]});
    }
    return lines;
}

std::string interfaceOf(const Speller& speller, const Graph& graph) {
    const auto list = [&](const std::vector<ValueId>& ports) {
        std::vector<std::string> names(ports.size());
        std::ranges::transform(ports, names.begin(), [&](ValueId id) { return speller.name(id); });
        return fmt::to_string(fmt::join(names, ", "));
    };
    return fmt::format("graph {}({}) -> ({})", spellName(graph.name), list(graph.inputs), list(graph.outputs));
}

} // namespace

std::vector<PatchLine> linesOf(const Model& after, const Patch& patch) {
    Abbreviations abbreviations;
    std::vector<PatchLine> interfaces;
    std::vector<PatchLine> operators;
    std::vector<PatchLine> tensors;
    for (const Side side : {Side::Before, Side::After}) {
        const Overlay view(after, patch, side);
        Speller speller(view, Detail::Brief);
        for (const Change<Graph>& change : patch.graphs)
            if (const Shared<Graph>& graph = on(side, change)) {
                speller.label(change.id, graph->name);
                interfaces.push_back({side, interfaceOf(speller, *graph), PatchLine::Kind::Interface});
            }
        std::ranges::move(operatorLines(patch, side, view, speller, abbreviations), std::back_inserter(operators));
        for (const Change<Value>& change : patch.values) {
            const Shared<Value>& value = on(side, change);
            if (value)
                abbreviations.label(speller, view, change.id);
            if (value && (value->data || value->isVariable))
                tensors.push_back({side, speller.definition(change.id), PatchLine::Kind::Tensor, change.id});
            else if (change.before && change.after &&
                     (change.before->type != change.after->type || change.before->name != change.after->name ||
                      change.before->quantization != change.after->quantization))
                tensors.push_back({side, speller.declaration(change.id), PatchLine::Kind::Tensor, change.id});
        }
    }
    std::ranges::move(operators, std::back_inserter(interfaces));
    std::ranges::move(tensors, std::back_inserter(interfaces));
    return interfaces;
}

} // namespace gs::text
