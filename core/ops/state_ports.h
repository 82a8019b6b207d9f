#pragma once

#include "core/ir/model.h"

namespace gs {

/// StatePorts are an input, and the output that the caller passes to it in the next invocation.
struct StatePorts {
    ValueId input;
    ValueId output;
};

/// The output's name is that of the input with this in front. Nothing else in a file tells that the two belong
/// together.
constexpr std::string_view nextStatePrefix = "next_";

std::vector<StatePorts> statePortsOf(const Model& model, GraphId graph);

} // namespace gs
