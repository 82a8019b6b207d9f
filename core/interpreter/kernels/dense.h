#pragma once

#include "core/interpreter/call.h"
#include "core/interpreter/kernels/product.h"

namespace gs::kernels {

/// This uses the widest vectors that the processor has, and charges the work to the budget.
void multiply(Call& call, const Product& product);

/// This adds the bias, if there is one, to each row.
void addBias(std::span<float> rows, std::span<const float> bias);

/// This computes result = input · weightsᵀ + bias, for as many rows as the result has room for.
void dense(Call& call, std::span<const float> input, std::span<const float> weights, std::span<const float> bias,
           Dim columns, std::span<float> result);

} // namespace gs::kernels
