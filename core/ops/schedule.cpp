#include "core/ops/schedule.h"

#include "core/ops/effects.h"

#include <algorithm>
#include <queue>

namespace gs {

std::vector<NodeId> schedule(const Model& model, GraphId graph) {
    return schedule(model, model.nodesOf(graph));
}

std::vector<NodeId> schedule(const Model& model, const std::set<NodeId>& nodes) {
    std::vector<std::pair<Order, NodeId>> keys;
    keys.reserve(nodes.size());
    for (const NodeId id : nodes)
        keys.emplace_back(model[id].order, id);
    if (!std::ranges::is_sorted(keys))
        std::ranges::sort(keys);
    std::vector<NodeId> preferred(keys.size());
    std::ranges::transform(keys, preferred.begin(), [](const auto& key) { return key.second; });

    struct Turn {
        std::size_t waitsFor = 0;
        std::vector<std::size_t> followers;
    };
    std::vector<Turn> turns(preferred.size());
    std::unordered_map<NodeId, std::size_t> positions(preferred.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    std::optional<std::size_t> lastEffect;
    for (std::size_t position = 0; position < preferred.size(); ++position)
        positions[preferred[position]] = position;
    const Overlay view(model);
    Effects effects(view);
    for (std::size_t position = 0; position < preferred.size(); ++position) {
        const auto waitFor = [&](std::size_t earlier) {
            turns[earlier].followers.push_back(position);
            ++turns[position].waitsFor;
        };
        const Node& node = model[preferred[position]];
        for (const ValueId operand : node.operands)
            if (const auto producer = positions.find(operand ? model.producer(operand) : NodeId());
                producer != positions.end())
                waitFor(producer->second);
        if (effects.in(node))
            if (const auto earlier = std::exchange(lastEffect, position))
                waitFor(*earlier);
        if (turns[position].waitsFor == 0)
            ready.push(position);
    }

    std::vector<NodeId> order;
    order.reserve(preferred.size());
    while (!ready.empty()) {
        const std::size_t position = ready.top();
        ready.pop();
        order.push_back(preferred[position]);
        for (const std::size_t follower : turns[position].followers)
            if (--turns[follower].waitsFor == 0)
                ready.push(follower);
    }
    return order;
}

std::vector<NodeId> effectsInOrder(const Model& model, const std::set<NodeId>& nodes) {
    const Overlay view(model);
    Effects effects(view);
    std::vector<NodeId> order = schedule(model, nodes);
    std::erase_if(order, [&](NodeId id) { return !effects.in(model[id]); });
    return order;
}

} // namespace gs
