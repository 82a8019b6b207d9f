#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs {

/// What a reader collects. An entity's id is its position, and nodes stand in the order that they run in.
struct Assembly {
    std::vector<Graph> graphs;
    std::vector<Node> nodes;
    std::vector<Value> values;
    Manifest manifest;
};

/// The model, unless its structure is broken. Ids must be in range; the rest is checked here, for all formats alike.
Result<Model> assemble(Assembly parts);

/// Whether a value is within the limits, and a constant has the data that its type needs.
Result<void> checkValue(const Value& value);

/// Whether graphs call each other without a cycle, and within the limit.
Result<void> checkCalls(const Model& model);

} // namespace gs
