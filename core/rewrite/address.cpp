#include "core/rewrite/address.h"

#include "core/base/words.h"
#include "core/ops/op.h"

namespace gs {
namespace {

std::string addressByNumber(NodeId node) {
    return fmt::format("#{}", node.index());
}

} // namespace

std::string addressOf(const Model& model, NodeId node) {
    const std::string name = nameOf(model, model[node]);
    return !name.empty() && printable(name) == name && nodeAt(model, name) == node ? name : addressByNumber(node);
}

Result<NodeId> nodeAt(const Model& model, std::string_view address) {
    std::vector<NodeId> named;
    for (const GraphId graph : model.graphs()) {
        for (const NodeId id : model.nodesOf(graph)) {
            if (address.starts_with('#') && address == addressByNumber(id))
                return id;
            if (!model[id].results.empty() && model[model[id].results[0]].name == address)
                named.push_back(id);
        }
    }
    if (named.size() == 1)
        return named[0];
    if (named.empty())
        return error("no operator gives {} at that step", inQuotes(address));
    return error("{} operators give {}; {} is the first of them", named.size(), inQuotes(address),
                 addressByNumber(named[0]));
}

} // namespace gs
