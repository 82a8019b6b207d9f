#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

namespace gs {
namespace {

void expectBias(const Operation& op, Slot operand, Dim channels) {
    if (op.has(operand))
        unifyDims(sizeOf(op.shape(operand)), channels, "the size of the bias");
}

} // namespace

namespace infer {

Types pool(const Operation& op) {
    const Shape& input = op.shape(unary::input, 4);
    const Window2D window = poolWindowOf(op, input);
    return {{op.element(unary::input), Shape{input[0], window.rows.steps, window.columns.steps, input[3]}}};
}

Types conv2d(const Operation& op) {
    const Shape& input = op.shape(conv2d::input, 4);
    const Shape& filter = op.shape(conv2d::filter, 4);
    if (input[3] != dynamicDim && filter[3] != dynamicDim) {
        if (filter[3] == 0 || input[3] == 0 || input[3] % filter[3] != 0)
            fail("its input has {} channels, but its filter is for {}", input[3], filter[3]);
        quotientOf(filter[0], input[3] / filter[3]);
    }
    expectBias(op, conv2d::bias, filter[0]);
    const Window2D window = convolutionWindowOf(op, input);
    return {{op.element(conv2d::input), Shape{input[0], window.rows.steps, window.columns.steps, filter[0]}}};
}

Types depthwiseConv2d(const Operation& op) {
    const Shape& input = op.shape(conv2d::input, 4);
    const Shape& filter = op.shape(conv2d::filter, 4);
    unifyDims(filter[0], 1, "the filter's first dimension");
    if (input[3] != dynamicDim)
        quotientOf(filter[3], input[3]);
    expectBias(op, conv2d::bias, filter[3]);
    const Window2D window = convolutionWindowOf(op, input);
    return {{op.element(conv2d::input), Shape{input[0], window.rows.steps, window.columns.steps, filter[3]}}};
}

Types transposeConv(const Operation& op) {
    const Shape& filter = op.shape(transposeConv::filter, 4);
    const Shape& input = op.shape(transposeConv::input, 4);
    const Shape result = op.integers(transposeConv::outputShape, 4);
    for (const Dim dim : result)
        atLeast(0, dim, "a dimension");
    unifyDims(input[3], filter[3], "the number of input channels");
    unifyDims(result[3], filter[0], "the number of output channels");
    unifyDims(result[0], input[0], "the batch size");
    expectBias(op, transposeConv::bias, filter[0]);
    convolutionWindowOf(op, result);
    return {{op.element(transposeConv::input), result}};
}

Types fullyConnected(const Operation& op) {
    Shape shape = op.shape(fullyConnected::input);
    const Shape& weights = op.shape(fullyConnected::weights, 2);
    expectBias(op, fullyConnected::bias, weights[0]);
    if (!op[attr::keepNumDims]) {
        const Dim rows = weights[1] == dynamicDim ? dynamicDim : quotientOf(sizeOf(shape), weights[1]);
        return {{op.element(fullyConnected::input), Shape{rows, weights[0]}}};
    }
    Dim& features = shape[axisIn(-1, shape.size())];
    unifyDims(features, weights[1], "the number of features");
    features = weights[0];
    return {{op.element(fullyConnected::input), shape}};
}

Types batchMatMul(const Operation& op) {
    Shape x = op.shape(binary::lhs);
    Shape y = op.shape(binary::rhs);
    const auto takeMatrix = [](Shape& shape, bool isTransposed) {
        const std::size_t first = axisIn(-2, shape.size());
        const std::pair matrix{shape[first + (isTransposed ? 1 : 0)], shape[first + (isTransposed ? 0 : 1)]};
        shape.resize(first);
        return matrix;
    };
    const MatrixProduct product = op.dialect().matrixProduct(op.node());
    const auto [rows, depthOfX] = takeMatrix(x, product.transposesLeft);
    const auto [depthOfY, columns] = takeMatrix(y, product.transposesRight);
    unifyDims(depthOfX, depthOfY, "the inner dimension");
    Shape result = broadcastShape(x, y);
    result.insert(result.end(), {rows, columns});
    return {{op.element(binary::lhs), result}};
}

Types resize(const Operation& op) {
    const Shape& input = op.shape(resize::input, 4);
    const Ints size = op.integers(resize::size, 2);
    if (input[1] == 0 || input[2] == 0)
        fail("its input is empty");
    return {{op.element(resize::input),
             Shape{input[0], atLeast(1, size[0], "the height"), atLeast(1, size[1], "the width"), input[3]}}};
}

} // namespace infer
} // namespace gs
