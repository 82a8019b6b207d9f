#include "core/target/fit.h"

#include "core/formats/tflite/tensor.h"
#include "core/ops/schedule.h"
#include "core/target/costs.h"
#include "core/target/stored_shapes.h"

#include <algorithm>

namespace gs {
namespace {

bool sawShapesOfOperands(const Node& node, const ShapeTrace& trace) {
    return std::ranges::all_of(node.operands, [&](ValueId operand) { return !operand || trace.shapeOf(operand); });
}

bool changesBetweenTrips(const ShapeTrace& trace, ValueId id) {
    const std::optional<Shape> steady = trace.steadyShapeOf(id);
    return trace.shapeOf(id) && (!steady || !isStatic(*steady));
}

bool isStale(const Model& model, ValueId id, const ShapeTrace& trace) {
    const Shape* traced = trace.shapeOf(id);
    return traced && !changesBetweenTrips(trace, id) &&
           elementCount(*traced) != elementCount(tflite::storedShapeOf(model[id]));
}

bool hasChangingShapes(const Model& model, const Node& loop) {
    const std::set<ValueId>& values = model.valuesOf(get(loop, attr::loopBody));
    const auto isOpen = [&](ValueId id) { return !model[id].type.shape || !isStatic(*model[id].type.shape); };
    if (std::ranges::none_of(values, isOpen))
        return false;
    const ShapeTrace trace = traceAtStoredSizes(model);
    return std::ranges::any_of(values, [&](ValueId id) { return changesBetweenTrips(trace, id); });
}

/// Only the operator at which the shapes are first lost is blamed for that.
std::optional<Misfit> faultInShapes(const Model& model, NodeId id, const ShapeTrace& trace) {
    const Node& node = model[id];
    for (const GraphId called : calledGraphs(node))
        for (const ValueId input : model[called].inputs)
            if (isStale(model, input, trace))
                return Misfit{Misfit::Kind::StaleShape, id,
                              "the file stores another shape than an input of its graph has, and the runtime goes by "
                              "the stored one"};
    for (const ValueId result : node.results) {
        if (isStale(model, result, trace))
            return Misfit{Misfit::Kind::StaleShape, id,
                          "the file stores another shape than its result has, and the runtime goes by the stored one"};
        if (!trace.shapeOf(result) && sawShapesOfOperands(node, trace) && info(node.op).family != Family::Opaque &&
            model[result].type.element != ElementType::Resource)
            return Misfit{Misfit::Kind::OpenShape, id,
                          "the shape of its result depends on the data, and the runtime resizes nothing"};
    }
    return std::nullopt;
}

} // namespace

std::optional<Refusal> refusalInModel(const Model& model, const Node& node, const Target& target) {
    std::optional<Refusal> refusal = target.refusalOf(model, node);
    if (!refusal && target.hasFixedShapes && node.op == Op::While && model.find(get(node, attr::loopBody)) &&
        hasChangingShapes(model, node))
        return Refusal{Refusal::Kind::Limit,
                       "shapes change from one of its trips to the next, and the runtime resizes nothing"};
    return refusal;
}

Fit fitOf(const Model& model, const Target& target) {
    Fit fit{.arena = planArena(model, target)};
    const std::optional<ShapeTrace> trace =
        target.hasFixedShapes ? std::optional(traceAtStoredSizes(model)) : std::nullopt;
    for (const GraphId graph : model.graphs()) {
        for (const NodeId id : schedule(model, graph)) {
            if (std::optional<Refusal> refusal = refusalInModel(model, model[id], target))
                fit.misfits.push_back({Misfit::Kind::Operator, id, std::move(refusal->reason)});
            else if (std::optional<Misfit> fault = trace ? faultInShapes(model, id, *trace) : std::nullopt)
                fit.misfits.push_back(std::move(*fault));
        }
    }
    if (target.needsWeightsInside && model.manifest().storesDataOutside)
        fit.misfits.push_back({Misfit::Kind::WeightsOutside,
                               {},
                               "the file has its weights behind the flatbuffer, where the runtime does not look"});
    if (target.memory && fit.arena.neededBytes() > *target.memory)
        fit.misfits.push_back(
            {Misfit::Kind::Memory, fit.arena.peak,
             fmt::format("the arena needs {}, with its peak here, and {} has {}", formatBytes(fit.arena.neededBytes()),
                         target.name, formatBytes(*target.memory))});
    return fit;
}

bool awaitsQuantizing(const Model& model, const Node& node, const Target& target) {
    const auto holdsFloats = [&](ValueId id) { return id && model[id].type.element == ElementType::Float32; };
    const bool isConversion = node.op == Op::Quantize || node.op == Op::Dequantize;
    const bool expandsWeights =
        isConversion && !node.operands.empty() && node.operands[0] && model[node.operands[0]].data;
    if (expandsWeights || (!isConversion && !target.kernels.contains(OperatorKey::of(node))))
        return false;
    return (std::ranges::any_of(node.operands, holdsFloats) || std::ranges::any_of(node.results, holdsFloats)) &&
           !target.computesIn(ElementType::Float32) && info(node.op).family != Family::Recurrent;
}

} // namespace gs
