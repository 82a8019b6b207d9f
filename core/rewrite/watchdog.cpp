#include "core/rewrite/watchdog.h"

#include "core/base/random.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs {
namespace {

constexpr std::ptrdiff_t stepsPerPlace = 200;
constexpr std::ptrdiff_t stepsPerNode = 8;

std::uint64_t mixHashes(std::uint64_t seed, std::uint64_t more) {
    return Random(Random(seed).next() ^ more).next();
}

} // namespace

Watchdog::Watchdog(const Model& model) {
    for (const GraphId graph : model.graphs())
        for (const NodeId id : model.nodesOf(graph))
            _stepsLeft.try_emplace({graph, model[id].order}, stepsPerPlace).first->second += stepsPerNode;
}

Watchdog::Fingerprint Watchdog::labelOf(ValueId id) const {
    const auto found = _labels.find(id);
    return found == _labels.end() ? id.index() : found->second;
}

Watchdog::Fingerprint Watchdog::workOf(const Node& node) {
    const auto attributes =
        static_cast<std::size_t>(std::ranges::find(_attributes, node.attributes) - _attributes.begin());
    if (attributes == _attributes.size())
        _attributes.push_back(node.attributes);
    Fingerprint work = mixHashes(numberOf(node.op), attributes);
    for (const ValueId operand : node.operands)
        work = mixHashes(work, labelOf(operand));
    return work;
}

void Watchdog::follow(const Patch& patch) {
    std::set<ValueId> computed;
    for (const Change<Value>& change : patch.values) {
        if (!change.before && change.after->data)
            _labels[change.id] = mixHashes(std::hash<std::string_view>()(change.after->data->view()),
                                           std::hash<std::string>()(toString(change.after->type)));
        else if (!change.before)
            computed.insert(change.id);
    }
    for (const Change<Node>& change : patch.nodes)
        for (std::size_t index = 0; change.after && index < change.after->results.size(); ++index)
            if (computed.contains(change.after->results[index]))
                _labels[change.after->results[index]] = mixHashes(workOf(*change.after), index);
    const auto whole = [&](const Shared<Node>& node) {
        return node ? mixHashes(workOf(*node), node->results.empty() ? 0 : labelOf(node->results[0])) : 0;
    };
    for (const Change<Node>& change : patch.nodes)
        _graph += whole(change.after) - whole(change.before);
}

std::string Watchdog::rulesSince(std::size_t first) const {
    std::set<std::string_view> names;
    for (const Rule* rule : std::span(_rules).subspan(first))
        names.insert(rule->name);
    return fmt::format("The rule{} {}", names.size() > 1 ? "s" : "", fmt::join(names, " and "));
}

std::optional<std::string> Watchdog::watch(const Step& step) {
    const auto root = std::ranges::find(step.patch.nodes, step.root, &Change<Node>::id);
    if (root == step.patch.nodes.end() || !root->before)
        return std::nullopt;
    _rules.push_back(step.rule());
    follow(step.patch);
    if (const auto [earlier, isNew] = _seen.try_emplace(_graph, _rules.size()); !isNew)
        return fmt::format("{} would go round for ever: step {} leads back to a graph that was there before.",
                           rulesSince(earlier->second), toCount(step.number));
    // A built-in rule may well make thousands of steps in one place, as an unrolling does.
    if (step.rule()->home &&
        --_stepsLeft.try_emplace({step.graph, root->before->order}, stepsPerPlace).first->second < 0)
        return fmt::format("{} would go on for ever: after {} steps, what is put in still matches again.",
                           rulesSince(_rules.size() - stepsPerNode), _rules.size());
    return std::nullopt;
}

} // namespace gs
