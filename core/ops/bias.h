#pragma once

#include "core/ir/model.h"
#include "core/ops/operands.h"

namespace gs {

/// The layer is a convolution of any kind, or a FullyConnected.
Slot biasSlotOf(Op layer);

/// The result is an unnamed constant of the type and the scales that a layer's kernel expects. A quantized input must
/// have one scale.
Value zeroBiasFor(const Value& input, const Value& weights, Dim channels);

} // namespace gs
