#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

#include <map>

namespace gs {

/// An Excerpt is some nodes of a graph as a model of their own, with the graphs that they call.
struct Excerpt {
    Model model;
    /// The ids of the whole model are mapped to those of the excerpt.
    std::map<ValueId, ValueId> values;
    std::map<NodeId, NodeId> nodes;
};

/// What enters the nodes becomes an input, and what is needed outside them an output.
Result<Excerpt> excerptOf(const Model& model, const std::set<NodeId>& nodes);

} // namespace gs
