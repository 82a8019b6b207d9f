#pragma once

#include "core/interpreter/call.h"

// How the kernels that only move data do it, for elements of any width.

namespace gs::kernels {

/// Elements of a tensor, picked by a start and strides.
struct View {
    Shape shape;
    Ints strides;
    Dim start = 0;
};

/// Makes the result from the view's elements in row-major order. A run of neighbours is shared, not copied.
void giveView(Call& call, std::size_t result, const Tensor& source, View view);

/// For each axis, the source index that each index of the result takes, or -1 for padding.
using IndexMaps = std::vector<Ints>;

/// Writes the elements that the maps pick, and gives the place behind them.
std::uint8_t* copyMapped(const std::uint8_t* source, const Shape& sourceShape, const IndexMaps& maps,
                         std::span<const std::uint8_t> padding, std::uint8_t* target);

/// The element that stands for 0 in the result.
std::vector<std::uint8_t> zeroOf(const Call& call);

} // namespace gs::kernels
