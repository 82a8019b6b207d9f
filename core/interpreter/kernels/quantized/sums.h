#pragma once

#include "core/interpreter/kernels/quantized/scales.h"

// Layers sum products of centred numbers. Those are held as floats, in which sums below 2²⁴ are exact in any order. So
// the float kernels' vector code gives TFLite's integers, a part of each sum at a time.
namespace gs::kernels::quantized {

struct Centred {
    std::span<const float> numbers;
    /// None of the numbers is larger than this.
    float bound = 0;
};

/// Weights may be int4, and may have a scale for each output channel. Their zero points must all be the same.
Centred centre(Call& call, Slot operand);

/// This has the scale of each of the layer's output channels.
Floats scalesOfWeights(const Call& call, Slot weights, Dim channels);

/// A SumSink takes a layer's sums, some whole rows at a time, on any thread. Each row has one sum for each channel.
struct SumSink {
    /// The sums of bytes wrap around in 32 bits, as in TFLite.
    std::function<void(Dim firstRow, std::span<std::int32_t> sums)> takeNarrow;
    /// If this is set, it is used instead.
    std::function<void(Dim firstRow, std::span<std::int64_t> sums)> takeWide;
};

/// The call's operator is a convolution of any kind, a FULLY_CONNECTED or a BATCH_MATMUL.
void sumLayer(Call& call, const Centred& input, const Centred& weights, const SumSink& sink);

/// This gives input · weightsᵀ for one row.
std::vector<std::int32_t> sumRow(Call& call, const Centred& input, const Centred& weights, Dim columns);

} // namespace gs::kernels::quantized
