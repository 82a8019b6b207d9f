#include "core/ops/infer/functions.h"
#include "core/ops/infer/geometry.h"

namespace gs {
namespace {

void expectBias(const Operation& op, std::size_t operand, Dim channels) {
    if (op.has(operand))
        unifyDims(sizeOf(op.shape(operand)), channels, "the size of the bias");
}

} // namespace

namespace infer {

Types pool(const Operation& op) {
    const Shape& input = op.shape(0, 4);
    const Window2D window = poolWindowOf(op, input);
    return {{op.element(0), Shape{input[0], window.rows.steps, window.columns.steps, input[3]}}};
}

Types conv2d(const Operation& op) {
    const Shape& input = op.shape(0, 4);
    const Shape& filter = op.shape(1, 4);
    if (input[3] != dynamicDim && filter[3] != dynamicDim) {
        if (filter[3] == 0 || input[3] == 0 || input[3] % filter[3] != 0)
            fail("its input has {} channels, but its filter is for {}", input[3], filter[3]);
        quotientOf(filter[0], input[3] / filter[3]);
    }
    expectBias(op, 2, filter[0]);
    const Window2D window = windowOf(op, input, filter[1], filter[2]);
    return {{op.element(0), Shape{input[0], window.rows.steps, window.columns.steps, filter[0]}}};
}

Types depthwiseConv2d(const Operation& op) {
    const Shape& input = op.shape(0, 4);
    const Shape& filter = op.shape(1, 4);
    unifyDims(filter[0], 1, "the filter's first dimension");
    if (input[3] != dynamicDim)
        quotientOf(filter[3], input[3]);
    expectBias(op, 2, filter[3]);
    const Window2D window = windowOf(op, input, filter[1], filter[2]);
    return {{op.element(0), Shape{input[0], window.rows.steps, window.columns.steps, filter[3]}}};
}

Types transposeConv(const Operation& op) {
    const Shape& filter = op.shape(1, 4);
    const Shape& input = op.shape(2, 4);
    const Shape result = op.integers(0, 4);
    for (const Dim dim : result)
        atLeast(0, dim, "a dimension");
    unifyDims(input[3], filter[3], "the number of input channels");
    unifyDims(result[3], filter[0], "the number of output channels");
    unifyDims(result[0], input[0], "the batch size");
    expectBias(op, 3, filter[0]);
    windowOf(op, result, filter[1], filter[2]);
    return {{op.element(2), result}};
}

Types fullyConnected(const Operation& op) {
    Shape shape = op.shape(0);
    const Shape& weights = op.shape(1, 2);
    expectBias(op, 2, weights[0]);
    if (!op[attr::keepNumDims]) {
        const Dim rows = weights[1] == dynamicDim ? dynamicDim : quotientOf(sizeOf(shape), weights[1]);
        return {{op.element(0), Shape{rows, weights[0]}}};
    }
    Dim& features = shape[axisIn(-1, shape.size())];
    unifyDims(features, weights[1], "the number of features");
    features = weights[0];
    return {{op.element(0), shape}};
}

Types batchMatMul(const Operation& op) {
    Shape x = op.shape(0);
    Shape y = op.shape(1);
    const auto takeMatrix = [](Shape& shape, bool isTransposed) {
        const std::size_t first = axisIn(-2, shape.size());
        const std::pair matrix{shape[first + (isTransposed ? 1 : 0)], shape[first + (isTransposed ? 0 : 1)]};
        shape.resize(first);
        return matrix;
    };
    const auto [rows, depthOfX] = takeMatrix(x, op[attr::adjointX]);
    const auto [depthOfY, columns] = takeMatrix(y, op[attr::adjointY]);
    unifyDims(depthOfX, depthOfY, "the inner dimension");
    Shape result = broadcastShape(x, y);
    result.insert(result.end(), {rows, columns});
    return {{op.element(0), result}};
}

Types resize(const Operation& op) {
    const Shape& input = op.shape(0, 4);
    const Ints size = op.integers(1, 2);
    if (input[1] == 0 || input[2] == 0)
        fail("its input is empty");
    return {{op.element(0),
             Shape{input[0], atLeast(1, size[0], "the height"), atLeast(1, size[1], "the width"), input[3]}}};
}

} // namespace infer
} // namespace gs
