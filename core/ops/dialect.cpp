#include "core/ops/dialect.h"

#include <algorithm>

namespace gs {

std::vector<Invocation> Dialect::invocations(const Node& node, const Model& model) const {
    const bool isBranch = info(node.op).twin == Op::If && !node.operands.empty();
    std::vector<Invocation> all;
    for (const GraphId graph : calledGraphs(node)) {
        const bool isCondition = node.op == Op::While && graph == get(node, attr::loopCondition);
        all.push_back({graph,
                       {node.operands.begin() + (isBranch ? 1 : 0), node.operands.end()},
                       isCondition ? std::vector<ValueId>(model[graph].outputs.size()) : node.results});
    }
    return all;
}

std::optional<Slot> Dialect::resultShapeSlot(const Node& node) const {
    const OpInfo& row = info(node.op);
    const bool hasOne = row.twin == Op::TransposeConv || row.twin == Op::BroadcastTo;
    return hasOne ? row.slotWith(Parameter::Role::Geometry) : std::nullopt;
}

const Node* leadingNodeOf(const Model& model, GraphId graph) {
    const std::set<NodeId>& nodes = model.nodesOf(graph);
    const auto foreign = std::ranges::find_if(nodes, [&](NodeId id) { return needsLowering(model[id].op); });
    return nodes.empty() ? nullptr : &model[foreign == nodes.end() ? *nodes.begin() : *foreign];
}

bool hasNewOperators(const Model& model) {
    return std::ranges::any_of(model.graphs(), [&](GraphId graph) {
        return std::ranges::any_of(model.nodesOf(graph), [&](NodeId id) { return !model[id].version; });
    });
}

void raiseVersion(const Overlay& model, Node& node) {
    if (node.version && dialectOf(node).neededVersion(model, node) > node.version)
        node.version.reset();
}

} // namespace gs
