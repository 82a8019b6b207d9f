#include "passes/quantize/variables.h"

#include "core/ops/inference.h"
#include "passes/common/conversions.h"

#include <algorithm>

namespace gs::passes {
namespace {

bool namesSameVariable(const Node& one, const Node& other) {
    return other.op == Op::VarHandle && get(one, attr::sharedName) == get(other, attr::sharedName) &&
           get(one, attr::container) == get(other, attr::container);
}

void assignRetyped(NodeRef assign, const Storage& storage, Builder& builder) {
    const Model& model = builder.model();
    const ValueRef value = builder.ref(model[assign.id()].operands[resource::value]);
    ValueRef source = value;
    if (std::optional<Floats> reals = realNumbersOf(model, value.id()))
        source = builder.reviseConstant(value, storage.store(value.shape(), std::move(*reals)));
    else if (isConversion(model, model.producer(value.id())))
        source = value.producer().input();

    const ValueRef stored = converted(source, storage, builder);
    // What an initializer assigns shows in the first read.
    if (model[assign.id()].graph == builder.root()->graph)
        builder.relyOn(assign);
    builder.reconnect(assign, value, stored);
}

} // namespace

std::vector<NodeId> accessesOfVariable(const Model& model, NodeId read) {
    const NodeId own = diagnose(model, model[read]) ? NodeId() : model.producer(model[read].operands[resource::handle]);
    if (!own || model[own].op != Op::VarHandle)
        return {};
    std::vector<NodeId> accesses;
    for (const GraphId graph : model.graphs()) {
        for (const NodeId id : model.nodesOf(graph)) {
            if (!namesSameVariable(model[own], model[id]))
                continue;
            if (diagnose(model, model[id]) || model.isPinned(model[id].results[0]))
                return {};
            for (const Use& use : model.uses(model[id].results[0])) {
                const Node& user = model[use.node];
                if ((user.op != Op::ReadVariable && user.op != Op::AssignVariable) || diagnose(model, user))
                    return {};
                accesses.push_back(use.node);
            }
        }
    }
    std::ranges::sort(accesses);
    return accesses;
}

Outcome retypeVariable(NodeRef read, const Storage& storage, Builder& builder) {
    const Model& model = builder.model();
    const std::vector<NodeId> accesses = accessesOfVariable(model, read.id());
    const auto isFollowed = [&](NodeId id) {
        const Node& node = model[id];
        if (node.op == Op::ReadVariable)
            return node.graph == read->graph && Storage::of(model[node.results[0]]) && !model.isPinned(node.results[0]);
        const ValueId value = node.operands[resource::value];
        return Storage::of(model[value]) && std::ranges::count(accesses, model.producer(value)) == 0;
    };
    if (accesses.empty() || !std::ranges::all_of(accesses, isFollowed))
        return miss(read, "its variable is also used where its type cannot be followed");

    // The check must run the initializers, and have the handles.
    for (const NodeId id : model.nodesOf(read->graph))
        if (model[id].op == Op::CallOnce ||
            namesSameVariable(model[model.producer(read[resource::handle].id())], model[id]))
            builder.relyOn(builder.ref(id));

    for (const NodeId id : accesses) {
        const NodeRef access = builder.ref(id);
        if (access.is(Op::AssignVariable)) {
            builder.inGraph(model[id].graph, [&] { assignRetyped(access, storage, builder); });
        } else {
            builder.relyOn(access);
            Retyping(access.result(), storage, builder, Retyping::Ports::Change).serveReaders();
        }
    }
    return builder.finish();
}

} // namespace gs::passes
