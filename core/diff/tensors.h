#pragma once

#include "core/ir/model.h"

namespace gs::diff {

/// The result reads "scale 0.5 and zero point 3", or "8 scales along axis 0".
std::string describeScales(const Quantization& quantization);

/// Each string says how the tensor changed in type, quantization or elements, as in "is f32[3], was f32[2]". The list
/// is empty if nothing changed.
std::vector<std::string> tensorChanges(const Model& first, ValueId before, const Model& second, ValueId after);

} // namespace gs::diff
