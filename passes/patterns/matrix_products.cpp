// BatchMatMul by a constant matrix   becomes   a FullyConnected, which more runtimes have and which takes a bias.

#include "passes/common/weights.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Only then do both operators run the same arithmetic.
bool hasCommonTypes(NodeRef product) {
    const ValueRef matrix = product[binary::rhs];
    const ElementType element = product.result().element();
    if (product[binary::lhs].element() != element || matrix.element() != element)
        return false;
    if (element != ElementType::Int8)
        return element == ElementType::Float32;
    const Floats& input = product[binary::lhs]->quantization.scale;
    const Floats& result = product.result()->quantization.scale;
    const Quantization& weights = matrix->quantization;
    if (input.size() != 1 || result.size() != 1 || weights.scale.size() != 1 || weights.zeroPoint != Ints{0})
        return false;
    // XNNPACK refuses a FullyConnected that scales its sums up by more.
    constexpr float largestFactor = 256;
    return input[0] * weights.scale[0] / result[0] < largestFactor;
}

Outcome denseInstead(NodeRef product, Builder& builder) {
    const Model& model = builder.model();
    const std::vector<ValueId>& operands = model[product.id()].operands;
    if (operands.size() != 2 || !storedWeightsOf(model, operands[binary::rhs]))
        return unrelated(product, "its right side is not a constant");
    const ValueRef rows = product[binary::lhs];
    const ValueRef matrix = product[binary::rhs];
    const Shape& shape = matrix.shape();
    if (withoutLeadingOnes(shape).size() > 2 || shape.size() > rows.shape().size() || product[attr::adjointX] ||
        sizeOf(shape) == 0 || rows.shape().back() == dynamicDim)
        return miss(product, "it does more than multiply rows of a known length by one matrix");
    if (!hasCommonTypes(product))
        return miss(product, "no FullyConnected fits its scales and its types, {} with weights of {}",
                    info(rows.element()).name, info(matrix.element()).name);

    ValueRef weights = matrix;
    if (shape.size() > 2 || !product[attr::adjointY]) {
        GS_CHECK(hasMovableWeights(product, matrix, "matrix", model));
        weights = reshapedWeights(matrix, {shape.end() - 2, shape.end()}, builder);
    }
    if (!product[attr::adjointY])
        weights = transposedWeights(weights, {1, 0}, builder);
    builder.labelRole(product, "by a constant");
    return builder.replace(
        product,
        Draft(Op::FullyConnected, {rows, weights, ValueRef()}).set(attr::keepNumDims, rows.shape().size() > 2));
}

const Rule matMulIntoDense{
    .name = "matmul-into-dense",
    .law = "matmul(x, W) = dense(x, Wᵀ)",
    .roots = {Op::BatchMatMul},
    .propose = denseInstead,
    .example = R"(graph main(x: f32[2,4,3]) -> (y) {
  w = const f32[3,2] random(1)
  y = BATCH_MATMUL(x, w)
})",
    .guards =
        Guards{"its right side is not a constant", "it does more than multiply rows of a known length by one matrix",
               "no FullyConnected fits its scales and its types, {f32} with weights of {i8}"} +
        movableWeightsGuards,
};

} // namespace

Rules matrixProductRules() {
    return {matMulIntoDense};
}

} // namespace gs::passes
