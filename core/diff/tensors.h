#pragma once

#include "core/ir/model.h"

namespace gs::diff {

/// How one tensor became another, in type, quantization and elements, as in "is f32[3], was f32[2]". Empty if it did
/// not.
std::vector<std::string> tensorChanges(const Model& first, ValueId before, const Model& second, ValueId after);

} // namespace gs::diff
