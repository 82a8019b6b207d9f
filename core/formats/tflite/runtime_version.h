#pragma once

#include "core/ir/model.h"

namespace gs::tflite {

/// This raises the metadata `min_runtime_version` to what the model's operators need, and never lowers it. It is
/// added if it is missing. A model whose operators are all as a file had them keeps what it has.
void raiseRuntimeVersion(const Model& model, std::vector<Metadata>& metadata);

} // namespace gs::tflite
