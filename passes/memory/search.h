#pragma once

#include "core/ir/model.h"

namespace gs::passes {

/// This searches for a running order in which fewer bytes are live at the peak. Operators with an effect keep their
/// turns among themselves. The result is the present order if no better one is found.
std::vector<NodeId> orderWithLowPeak(const Model& model, GraphId graph);

} // namespace gs::passes
