#pragma once

#include "core/ops/op.h"

#include <array>

namespace gs::tflite {

/// This is the lowest version of the node's operator that has the types and the options that the node uses.
std::int32_t lowestVersionFor(const Overlay& model, const Node& node);

/// A Release of TensorFlow Lite has three numbers, as in 2.13.0.
using Release = std::array<int, 3>;

/// Numbers that the text lacks are 0.
Release parseRelease(std::string_view text);

/// This is the first release that ran that version of the operator. It is 0.0.0 for an unknown operator.
Release firstReleaseWith(Op op, std::int32_t version);

} // namespace gs::tflite
