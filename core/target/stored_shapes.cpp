#include "core/target/stored_shapes.h"

#include "core/formats/tflite/tensor.h"
#include "core/ops/cone.h"

#include <algorithm>

namespace gs {
namespace {

bool hasOpenShape(const Model& model, ValueId id) {
    const Value& value = model[id];
    return !value.data && (value.type.shape ? !isStatic(*value.type.shape) : !model.isPort(id));
}

} // namespace

ShapeTrace traceAtStoredSizes(const Model& model) {
    ShapeTrace trace(model);
    for (const GraphId entry : entriesOf(model)) {
        for (const ValueId id : model.valuesOf(entry))
            if (hasOpenShape(model, id) && model[id].type.shape && !model.producer(id) && !model.isCalled(entry))
                trace.give(id, tflite::storedShapeOf(model[id]));
        trace.visit(entry);
    }
    return trace;
}

Patch trueStoredShapes(const Model& model, UnrankedOutputs outputs) {
    std::vector<ValueId> open;
    for (const GraphId graph : model.graphs())
        std::ranges::copy_if(model.valuesOf(graph), std::back_inserter(open), [&](ValueId id) {
            return hasOpenShape(model, id) || (outputs == UnrankedOutputs::GetShapes && !model[id].type.shape &&
                                               (model.producer(id) || model.isCalled(graph)));
        });
    if (open.empty())
        return {};

    const ShapeTrace trace = traceAtStoredSizes(model);
    Patch patch;
    for (const ValueId id : open) {
        const Shape* traced = trace.shapeOf(id);
        Value value = model[id];
        if (!traced || sizeOf(*traced) == 0 || !refines(*traced, value.type.shape) ||
            *traced == tflite::storedShapeOf(value))
            continue;
        tflite::storeShape(value, *traced);
        patch.values.push_back({id, model.find(id), share(std::move(value))});
    }
    return patch;
}

} // namespace gs
