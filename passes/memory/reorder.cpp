// Operators that do not depend on each other may run in any order, and some orders need less memory.

#include "core/rewrite/builder.h"
#include "core/target/arena.h"
#include "core/target/costs.h"
#include "core/target/stored_shapes.h"
#include "passes/memory/search.h"
#include "passes/rules.h"

namespace gs::passes {
namespace {

Outcome runInBetterOrder(NodeRef root, Builder& builder) {
    const GraphId graph = builder.model()[root.id()].graph;
    if (root.id() != *builder.model().nodesOf(graph).begin())
        return unrelated(root, "it is not the first operator of its graph");
    if (hasOfflinePlan(builder.model()))
        return miss(root, "the file has its own memory plan, which holds only for this order");

    // The sizes are those that an export stores.
    Model model = builder.model();
    model.apply(trueStoredShapes(model));
    const Target none;
    const Target& target = builder.settings().target ? *builder.settings().target : none;
    const Arena before = planArena(model, target);
    for (std::uint32_t place = 0; const NodeId id : orderWithLowPeak(model, graph))
        if (const auto order = static_cast<Order>(place++); model[id].order != order)
            builder.reschedule(builder.ref(id), order);
    if (before.peak && model[before.peak].graph == graph)
        builder.labelRole(builder.ref(before.peak), "was the peak");
    GS_TRY(rewrite, builder.finish());
    model.apply(rewrite.patch);
    if (planArena(model, target).plannedBytes >= before.plannedBytes)
        return tl::unexpected(Miss{root.id(),
                                   fmt::format("no order was found in which the activations take less than {}",
                                               formatBytes(before.plannedBytes)),
                                   graph == model.mainGraph()});
    return rewrite;
}

const Rule reorderOperators{
    .name = "reorder-operators",
    .law = "operators that do not depend on each other may run in any order",
    .propose = runInBetterOrder,
    .example = R"(graph main(x: f32[1,8]) -> (y) {
  rows = const i32[2] [64, 1]
  down = const i32[1] [0]
  a = TILE(x, rows)
  b = TILE(x, rows)
  most = REDUCE_MAX(a, down)
  sum = SUM(b, down)
  y = ADD(most, sum)
})",
    .guards = {"it is not the first operator of its graph",
               "the file has its own memory plan, which holds only for this order",
               "no order was found in which the activations take less than {2.0 KiB}"},
    .handlesState = true,
    .isForWholeGraph = true,
};

} // namespace

Rules reorderingRules() {
    return {reorderOperators};
}

} // namespace gs::passes
