// A composite operator   becomes   a copy of the graph that says what it computes.

#include "core/base/words.h"
#include "passes/common/guards.h"
#include "passes/common/inlining.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A composite hands bytes to its graph and back, whatever their scales. Inlined, they are one tensor with one scale.
OrMiss<void> sharesScales(NodeRef composite, const std::vector<ValueRef>& outer, const std::vector<ValueId>& inner,
                          const Model& model) {
    for (std::size_t index = 0; index < outer.size(); ++index) {
        const Value& port = model[inner[index]];
        const bool isFloat = port.type.element == ElementType::Float32;
        if (port.type.element != outer[index].element() ||
            (!isFloat && !port.quantization.sameMeaning(outer[index]->quantization)))
            return miss(composite, "it passes {} on under another scale", inQuotes(outer[index]->name));
    }
    return {};
}

Outcome inlineGraphOf(NodeRef composite, Builder& builder) {
    const Model& model = builder.model();
    const GraphId graph = composite[attr::decomposition];
    GS_CHECK(takesOperandsOf(composite, model, graph, composite.results().size()));
    GS_CHECK(isCopyable(composite, model, graph));
    GS_CHECK(sharesScales(composite, composite.operands(), model[graph].inputs, model));
    GS_CHECK(sharesScales(composite, composite.results(), model[graph].outputs, model));
    const auto fitsShape = [&](ValueRef operand, ValueId input) {
        return refines(operand->type.shape, model[input].type.shape);
    };
    if (!std::ranges::equal(composite.operands(), model[graph].inputs, fitsShape))
        return miss(composite, "its graph is declared for other shapes than its operands may have");
    GS_CHECK(builder.affords(static_cast<double>(model.nodesOf(graph).size())));
    builder.labelRole(composite, "composite");
    return replaceRootByCopy(graph, {}, builder);
}

const Rule inlineComposite{
    .name = "inline-composite",
    .law = "composite(graph, x) = graph(x)",
    .roots = {Op::StablehloComposite},
    .propose = inlineGraphOf,
    .example = R"(graph main(x: f32[4]) -> (y) {
  y: f32[4] = STABLEHLO_COMPOSITE(x) decomposition_subgraph_index=@swish name="example.swish"
}
graph swish(v: f32[4]) -> (w) {
  gate = LOGISTIC(v)
  w = MUL(v, gate)
})",
    .guards = copyableGuards +
              Guards{"it passes {\"x\"} on under another scale",
                     "its graph is declared for other shapes than its operands may have"} +
              budgetGuards,
    .handlesState = true,
};

} // namespace

Rules compositeRules() {
    return {inlineComposite};
}

} // namespace gs::passes
