#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs {

/// An Assembly is what a file reader collects. An entity's id is its position, and nodes stand in running order.
struct Assembly {
    std::vector<Graph> graphs;
    std::vector<Node> nodes;
    std::vector<Value> values;
    Manifest manifest;
};

/// `assemble` makes the model, unless its structure is broken. The caller must keep ids in range; the rest is checked
/// here, for all formats alike.
Result<Model> assemble(Assembly parts);

/// A value must be within the limits, and a constant must have the data that its type needs.
Result<void> checkValue(const Value& value);

/// Graphs must call each other without a cycle, and no deeper than the limit.
Result<void> checkCalls(const Model& model);

} // namespace gs
