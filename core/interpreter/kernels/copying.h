#pragma once

#include "core/interpreter/call.h"
#include "core/ops/infer/geometry.h"

// The kernels that only move data share these functions, which take elements of any width.

namespace gs::kernels {

/// A View picks elements of a tensor by a start and strides.
struct View {
    Shape shape;
    Ints strides;
    Dim start = 0;
};

/// This makes the result from the view's elements in row-major order. A run of neighbours is shared, not copied.
void giveView(Call& call, std::size_t result, const Tensor& source, View view);

/// This makes the result from what one stride for each axis takes of the input.
void giveStrided(Call& call, const std::vector<Stride>& strides);

/// For each axis, a map gives the source index that each index of the result takes, or -1 for padding.
using IndexMaps = std::vector<Ints>;

/// This writes the elements that the maps pick, and gives the place behind them.
std::uint8_t* copyMapped(const std::uint8_t* source, const Shape& sourceShape, const IndexMaps& maps,
                         std::span<const std::uint8_t> padding, std::uint8_t* target);

/// This gives the index back, or fails if it is outside a dimension of that size.
Dim indexWithin(Dim index, Dim size);

void fillWithElement(std::span<std::uint8_t> memory, std::span<const std::uint8_t> element);

/// This gives the element that stands for 0 in the result.
std::vector<std::uint8_t> zeroOf(const Call& call);

} // namespace gs::kernels
