#include "core/debugger/stored_shapes.h"

#include "core/formats/tflite/tensor.h"
#include "core/interpreter/shape_trace.h"
#include "core/ops/cone.h"

#include <algorithm>

namespace gs {
namespace {

/// To store a shape for a port of unknown rank would change the model's interface.
bool hasOpenShape(const Model& model, ValueId id) {
    const Value& value = model[id];
    return !value.data && (value.type.shape ? !isStatic(*value.type.shape) : !model.isPort(id));
}

} // namespace

Patch trueStoredShapes(const Model& model) {
    std::vector<ValueId> open;
    for (const GraphId graph : model.graphs())
        std::ranges::copy_if(model.valuesOf(graph), std::back_inserter(open),
                             [&](ValueId id) { return hasOpenShape(model, id); });
    if (open.empty())
        return {};

    ShapeTrace trace(model);
    for (const ValueId id : open)
        if (model[id].type.shape && !model.producer(id) && !model.isCalled(model[id].graph))
            trace.give(id, tflite::storedShapeOf(model[id]));
    for (const GraphId entry : entriesOf(model))
        trace.visit(entry);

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
