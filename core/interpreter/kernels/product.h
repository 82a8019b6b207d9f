#pragma once

#include <cstdint>

namespace gs::kernels {

/// A Product asks for result[rows, columns] = left[rows, depth] · right[depth, columns].
struct Product {
    const float* left;
    const float* right;
    float* result;
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t depth;
    /// This is the distance between the rows of the result.
    std::int64_t resultStride;
    /// These are the distances between neighbours in the right matrix, of which one is 1. By default it is stored
    /// transposed, as the weights of a layer are.
    std::int64_t columnStride = depth;
    std::int64_t depthStride = 1;
    /// This is the distance between the rows of the left matrix.
    std::int64_t leftStride = depth;
};

// product.cpp is compiled once for each of these.
void multiplyOnAnyProcessor(const Product& product);
void multiplyWithAvx2(const Product& product);

} // namespace gs::kernels
