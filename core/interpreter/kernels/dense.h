#pragma once

#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/kernels/product.h"

namespace gs::kernels {

/// A Finish is what a layer does to its sums: it adds a bias to each row, if it has one, and clamps.
struct Finish {
    std::span<const float> bias;
    Range<float> range;

    static Finish of(const Call& call, Slot bias);
    /// The rows have `columns` elements each, and lie `stride` apart. They may start at a later column of the layer.
    void apply(float* sums, Dim rows, Dim columns, Dim stride, Dim firstColumn = 0) const;
};

void chargeProduct(Call& call, Dim rows, Dim columns, Dim depth);

/// This works in tiles, on all cores, with the widest vectors that the processor has. The caller charges the work.
void multiplyInTiles(const Call& call, const Product& product, const Finish& finish = {});

/// `visit` gets the product for each matrix of a BATCH_MATMUL's result in turn, without a place for the result.
void forEachMatrixProduct(Call& call, std::span<const float> left, std::span<const float> right,
                          const std::function<void(const Product&)>& visit);

/// This charges the work, and does it.
void multiply(Call& call, const Product& product, const Finish& finish = {});

/// This computes result = input · weightsᵀ, for as many rows as the result has room for, and finishes it.
void dense(Call& call, std::span<const float> input, std::span<const float> weights, const Finish& finish, Dim columns,
           std::span<float> result);

} // namespace gs::kernels
