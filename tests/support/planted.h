#pragma once

#include "core/rewrite/rule.h"

/// These rules have the mistakes that rewriters are known to make. The checks must catch each.
namespace gs::test::planted {

extern const Rule swappedGates, droppedCellClip, mulThroughRelu, scaleAlongWrongAxis, relu6ForRelu, biasSlightlyOff;

} // namespace gs::test::planted
