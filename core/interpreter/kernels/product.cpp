#include "core/interpreter/kernels/product.h"

#include <Eigen/Core>

namespace gs::kernels {

void GS_PRODUCT_FUNCTION(const Product& product) {
    using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    using Stride = Eigen::OuterStride<>;
    using Operand = Eigen::Map<const Matrix, Eigen::Unaligned, Stride>;
    const Operand left(product.left, product.rows, product.depth, Stride(product.leftStride));
    Eigen::Map<Matrix, Eigen::Unaligned, Stride> result(product.result, product.rows, product.columns,
                                                        Stride(product.resultStride));
    if (product.depthStride == 1)
        result.noalias() =
            left * Operand(product.right, product.columns, product.depth, Stride(product.columnStride)).transpose();
    else
        result.noalias() = left * Operand(product.right, product.depth, product.columns, Stride(product.depthStride));
}

} // namespace gs::kernels
