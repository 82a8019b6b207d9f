#include "core/ops/dialect.h"

#include <algorithm>

namespace gs {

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
