#include "core/ops/schedule.h"

#include "core/ops/op.h"

#include <algorithm>
#include <queue>

namespace gs {

std::vector<NodeId> schedule(const Model& model, GraphId graph) {
    std::vector<NodeId> preferred(model.nodesOf(graph).begin(), model.nodesOf(graph).end());
    std::ranges::stable_sort(preferred, {}, [&](NodeId id) { return model[id].order; });

    struct Turn {
        std::size_t waitsFor = 0;
        std::optional<std::size_t> nextEffect;
    };
    std::vector<Turn> turns(preferred.size());
    std::unordered_map<NodeId, std::size_t> positions(preferred.size());
    std::priority_queue<std::size_t, std::vector<std::size_t>, std::greater<>> ready;
    std::optional<std::size_t> lastEffect;
    for (std::size_t position = 0; position < preferred.size(); ++position) {
        const Node& node = model[preferred[position]];
        positions[preferred[position]] = position;
        for (const ValueId operand : node.operands)
            turns[position].waitsFor += operand && model.producer(operand) ? 1 : 0;
        if (hasEffect(model, node)) {
            if (lastEffect) {
                turns[*lastEffect].nextEffect = position;
                ++turns[position].waitsFor;
            }
            lastEffect = position;
        }
        if (turns[position].waitsFor == 0)
            ready.push(position);
    }

    std::vector<NodeId> order;
    order.reserve(preferred.size());
    const auto release = [&](std::size_t position) {
        if (--turns[position].waitsFor == 0)
            ready.push(position);
    };
    while (!ready.empty()) {
        const std::size_t position = ready.top();
        ready.pop();
        order.push_back(preferred[position]);
        for (const ValueId result : model[preferred[position]].results)
            for (const Use& use : model.uses(result))
                release(positions[use.node]);
        if (const auto next = turns[position].nextEffect)
            release(*next);
    }
    return order;
}

} // namespace gs
