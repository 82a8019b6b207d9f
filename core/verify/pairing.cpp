#include "core/verify/pairing.h"

#include "core/interpreter/kernels/kernels.h"
#include "core/ops/schedule.h"

#include <algorithm>

namespace gs {
namespace {

/// A Division parts a graph's nodes into those that can run and those that cannot, or that wait for one of those.
struct Division {
    std::set<NodeId> runnable;
    std::vector<NodeId> blocked;
    std::string obstacle;

    Division(const Model& model, GraphId graph) {
        for (const NodeId id : schedule(model, graph)) {
            const Node& node = model[id];
            Result<void> compiles;
            if (!hasKernel(node.op) || !calledGraphs(node).empty())
                compiles = capture([&] { Program::ofNodes(model, {id}, {}); });
            if (!compiles && obstacle.empty())
                obstacle = compiles.error().message;
            if (compiles && std::ranges::all_of(node.operands,
                                                [&](ValueId operand) { return !operand || reaches(model, operand); }))
                runnable.insert(id);
            else
                blocked.push_back(id);
        }
    }

    bool reaches(const Model& model, ValueId value) const {
        return !model.producer(value) || runnable.contains(model.producer(value));
    }
};

/// These are the outputs, and what enters the nodes that cannot run.
std::vector<std::pair<ValueId, ValueId>> pairsToCompare(const Pairing& pairing, std::span<const NodeId> blocked) {
    const Model& first = pairing.first;
    const Model& second = pairing.second;
    std::vector<std::pair<ValueId, ValueId>> compared = pairing.outputs;
    for (const NodeId id : blocked) {
        const NodeId counterpart = pairing.nodeInFirst(id);
        // A rule may have given any other operator other operands.
        if (!counterpart || hasKernel(second[id].op) || first[counterpart].op != second[id].op)
            continue;
        const std::vector<ValueId>& olds = first[counterpart].operands;
        const std::vector<ValueId>& news = second[id].operands;
        for (std::size_t index = 0; index < olds.size() && olds.size() == news.size(); ++index)
            if (olds[index] && news[index] && (first.producer(olds[index]) || second.producer(news[index])))
                compared.emplace_back(olds[index], news[index]);
    }
    for (const NodeId id : blocked)
        for (const ValueId operand : hasKernel(second[id].op) ? second[id].operands : std::vector<ValueId>())
            if (operand && second.producer(operand) && pairing.valueInFirst(operand))
                compared.emplace_back(pairing.valueInFirst(operand), operand);

    return compared;
}

} // namespace

Pairing Pairing::ofRun(const Model& first, const Model& second, GraphId graph) {
    Pairing pairing{first,
                    second,
                    graph,
                    graph,
                    [&first](ValueId id) { return first.find(id) ? id : ValueId(); },
                    [&first](NodeId id) { return first.find(id) ? id : NodeId(); }};
    for (const ValueId output : second[graph].outputs)
        if (first.find(output))
            pairing.outputs.emplace_back(output, output);
    return pairing;
}

RunnablePart runnablePartOf(const Pairing& pairing) {
    const Model& first = pairing.first;
    const Model& second = pairing.second;
    const Division before(first, pairing.firstGraph);
    const Division after(second, pairing.secondGraph);

    std::vector<ValueId> olds;
    std::vector<ValueId> news;
    for (const auto& [old, now] : pairsToCompare(pairing, after.blocked)) {
        if (before.reaches(first, old) && after.reaches(second, now)) {
            olds.push_back(old);
            news.push_back(now);
        }
    }
    return {Program::ofNodes(first, before.runnable, olds), Program::ofNodes(second, after.runnable, news),
            before.obstacle.empty() ? after.obstacle : before.obstacle};
}

} // namespace gs
