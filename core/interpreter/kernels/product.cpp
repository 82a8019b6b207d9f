#include "core/interpreter/kernels/product.h"

#include <Eigen/Core>

namespace gs::kernels {

void GS_PRODUCT_FUNCTION(const Product& product) {
    using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
    const Eigen::Map<const Matrix> left(product.left, product.rows, product.depth);
    const Eigen::Map<const Matrix> right(product.right, product.columns, product.depth);
    Eigen::Map<Matrix, Eigen::Unaligned, Eigen::OuterStride<>> result(product.result, product.rows, product.columns,
                                                                      Eigen::OuterStride<>(product.resultStride));
    result.noalias() = left * right.transpose();
}

} // namespace gs::kernels
