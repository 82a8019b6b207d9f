#pragma once

#include "core/ir/model.h"

namespace gs::diff {

/// Each string says how the tensor changed in type, quantization or elements, as in "is f32[3], was f32[2]". The list
/// is empty if nothing changed.
std::vector<std::string> tensorChanges(const Model& first, ValueId before, const Model& second, ValueId after);

} // namespace gs::diff
