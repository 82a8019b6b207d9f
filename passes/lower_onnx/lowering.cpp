// What the lowerings of all operators have in common.
#include "passes/lower_onnx/lowering.h"

#include "core/ops/inference.h"
#include "core/ops/onnx/dialect.h"

#include <fmt/ranges.h>

#include <algorithm>

namespace gs::passes::onnx {
namespace {

OrMiss<void> hasKnownOperands(NodeRef node) {
    for (const ValueRef operand : node.operands()) {
        if (!operand || (operand->type.shape && operand.element() != ElementType::Unknown))
            continue;
        if (const NodeRef source = operand.producer(); source && owns(source.op()))
            return miss(source, "the type of its result is unknown until it is lowered");
        return miss(Remedy::GiveInputShapes, node, "the rank of its input is unknown");
    }
    return {};
}

bool takes(std::span<const ElementType> elements, ElementType element) {
    return elements.empty() || std::ranges::count(elements, element) > 0;
}

/// Some kernels lack i64, but sizes fit i32.
bool mayBeNarrowed(NodeRef node, std::span<const ElementType> elements, const Model& model) {
    const auto fits = [&](ValueRef operand) { return !operand || comesFromShapes(operand, model); };
    return node.input().element() == ElementType::Int64 && takes(elements, ElementType::Int32) &&
           std::ranges::all_of(node.operands(), fits);
}

std::string elementNames(std::span<const ElementType> elements) {
    std::vector<std::string_view> names(elements.size());
    std::ranges::transform(elements, names.begin(), [](ElementType element) { return info(element).name; });
    return fmt::to_string(fmt::join(names, ", "));
}

/// ONNX's operator, or the file, may tell more of a shape than the operators that stand for it.
Values emitResults(const Lowering& lowering, Emitter& emit) {
    const Types expected = inferTypes(emit.operation).value_or(Types());
    Values results = lowering(emit);
    results.resize(emit.node->results.size());
    for (std::size_t index = 0; index < expected.size(); ++index) {
        ValueRef& result = results[index];
        if (result.element() == ElementType::Int32)
            result = emit.cast(result, expected[index].element);
        if (!compatible(result->type, expected[index]))
            raiseDefect("it would give {} in place of {}", toString(result->type), toString(expected[index]));
        const std::optional<Shape> inferred = mostPrecise(result->type.shape, expected[index].shape);
        const std::optional<Shape> shape = mostPrecise(inferred, emit.node.result(index)->type.shape);
        if (shape != result->type.shape && !emit.builder.model().find(result.id()))
            emit.builder.refine(result, *shape);
    }
    return results;
}

} // namespace

OrMiss<void> isInLoweredGraph(NodeRef node, const Model& model) {
    const GraphId own = model[node.id()].graph;
    for (const GraphId graph : model.isCalled(own) ? model.graphs() : std::vector<GraphId>())
        for (const NodeId id : model.nodesOf(graph))
            if (const Node& caller = model[id]; info(caller.op).effect != Effect::Pure && owns(caller.op) &&
                                                std::ranges::count(calledGraphs(caller), own) > 0)
                return unrelated(node, "it waits for the {} that runs its graph", titleOf(caller));
    return {};
}

Outcome lowerBy(const Lowering& lowering, std::span<const ElementType> elements, NodeRef node, Builder& builder) {
    GS_CHECK(isInLoweredGraph(node, builder.model()));
    if (info(node.op()).family != Family::Control) {
        GS_CHECK(hasKnownOperands(node));
    }
    const bool narrows = !elements.empty() && !takes(elements, node.input().element());
    if (narrows && !mayBeNarrowed(node, elements, builder.model()))
        return miss(node, "it works on {}, and is lowered only for {}", info(node.input().element()).name,
                    elementNames(elements));

    Emitter emit(node, builder, narrows);
    const Result<Values> results = capture([&] { return emitResults(lowering, emit); });
    if (!results)
        return miss(results.error().kind == ErrorKind::NotKnownYet ? Remedy::GiveInputShapes : Remedy::None, node, "{}",
                    results.error().message);
    builder.labelRole(node, "to lower");
    builder.takeOver(node.results(), *results);
    return builder.finishWithoutRoot();
}

} // namespace gs::passes::onnx
