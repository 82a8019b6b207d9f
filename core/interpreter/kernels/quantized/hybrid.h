#pragma once

#include "core/interpreter/kernels/quantized/sums.h"

// A hybrid operator has float data and integer weights. It quantizes the data while it runs.
namespace gs::kernels::quantized {

/// No centred number of a byte is larger.
constexpr float largestAtRunTime = 255;

/// This fills in the centred numbers, and gives their scale.
float quantizeAtRunTime(std::span<const float> values, bool isAsymmetric, std::span<float> centred);

/// Such weights have no zero point. Old converters declared their signed bytes as u8.
Centred hybridWeights(Call& call, Slot weights);

} // namespace gs::kernels::quantized
