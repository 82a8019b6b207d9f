#pragma once

#include "core/ops/op.h"

namespace gs::tflite {

/// This is the lowest version of the node's operator that has the types and the options that the node uses.
std::int32_t lowestVersionFor(const Overlay& model, const Node& node);

} // namespace gs::tflite
