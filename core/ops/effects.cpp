#include "core/ops/effects.h"

#include <algorithm>

namespace gs {

bool touchesState(const Overlay& model, const Node& node) {
    const auto isState = [&](ValueId id) { return id && model[id].isVariable; };
    return std::ranges::any_of(node.operands, isState) || std::ranges::any_of(node.results, isState);
}

bool Effects::in(const Node& node) {
    const Effect effect = info(node.op).effect;
    if (effect == Effect::Effectful || touchesState(_model, node))
        return true;
    return effect == Effect::OfBodies &&
           std::ranges::any_of(calledGraphs(node), [&](GraphId body) { return in(body); });
}

bool Effects::in(GraphId graph) {
    if (const auto known = _known.find(graph); known != _known.end())
        return known->second;
    const Model& model = _model.model();
    return _known[graph] = std::ranges::any_of(model.nodesOf(graph), [&](NodeId id) { return in(model[id]); });
}

} // namespace gs
