#pragma once

#include "core/ir/model.h"

namespace gs::tflite {

/// This raises the metadata `min_runtime_version` to what the model's operators need, and never lowers it. A model that
/// lacks the entry gets one, unless all its operators are as a file had them.
void raiseRuntimeVersion(const Model& model, std::vector<Metadata>& metadata);

} // namespace gs::tflite
