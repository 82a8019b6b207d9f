#pragma once

#include "core/ir/model.h"

#include <map>

namespace gs::onnx {

/// The result has a number for each graph that a Call runs, which changes with what would be written of that graph.
std::map<GraphId, std::int64_t> fingerprintsOfFunctions(const Model& model);

} // namespace gs::onnx
