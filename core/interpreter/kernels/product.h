#pragma once

#include <cstdint>

namespace gs::kernels {

/// A Product asks for result[rows, columns] = left[rows, depth] · right[columns, depth]ᵀ, all row-major.
struct Product {
    const float* left;
    const float* right;
    float* result;
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t depth;
    /// This is the distance between the rows of the result.
    std::int64_t resultStride;
};

// product.cpp is compiled once for each of these.
void multiplyPortably(const Product& product);
void multiplyWithAvx2(const Product& product);

} // namespace gs::kernels
