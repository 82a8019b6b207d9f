// Operators that multiply matrices.
#include "passes/common/einsum.h"
#include "passes/common/weights.h"
#include "passes/lower_onnx/lowering.h"

namespace gs::passes::onnx {
namespace {

const Permutation headsFirst{0, 2, 1, 3};

ValueRef transposedIf(Emitter& emit, bool condition, ValueRef matrix) {
    return condition ? emit.transposed(matrix, {1, 0}) : matrix;
}

/// The result is [batch, heads, rows, columns].
ValueRef withHeads(Emitter& emit, Slot operand, Dim heads) {
    const ValueRef tensor = emit[operand];
    if (tensor.shape().size() == 4)
        return tensor;
    if (tensor.shape()[2] == dynamicDim)
        declineUnlessFixed("the size of its heads");
    const Extents extents = emit.extentsOf(tensor);
    return emit.transposed(emit.reshaped(tensor, Extents{extents[0], extents[1], heads, extents[2].size / heads}),
                           headsFirst);
}

/// Several heads of the queries may share one of the keys.
ValueRef forEachQueryHead(Emitter& emit, Slot operand, const Attending& sizes) {
    const ValueRef tensor = withHeads(emit, operand, sizes.keyHeads);
    if (sizes.keyHeads == dynamicDim || sizes.queryHeads == dynamicDim)
        declineUnlessFixed("the number of its heads");
    Ints heads;
    while (std::ssize(heads) < sizes.queryHeads)
        heads.push_back(std::ssize(heads) / (sizes.queryHeads / sizes.keyHeads));
    return emit.picked(tensor, 1, heads);
}

/// Each query sees the keys up to its own place.
ValueRef causalMaskFor(Emitter& emit, ValueRef scores) {
    return emit.apply(Op::GreaterEqual, emit.withUnitAxes(emit.placesAlong(scores, 2), {1}),
                      emit.placesAlong(scores, 3));
}

} // namespace

ValueRef denseLayer(Emitter& emit) {
    const ValueRef input = transposedIf(emit, emit[key::transposeA], emit[binary::lhs]);
    const ValueRef weights = transposedIf(emit, !emit[key::transposeB], emit[binary::rhs]);
    const float alpha = emit[attr::alpha];
    const float beta = emit[attr::beta];
    const ValueRef addend = beta == 0 ? ValueRef() : emit[slot::addend];
    const Shape outputs{weights.shape()[0]};
    const bool isBias = addend && alpha == 1 && beta == 1 && isStatic(outputs) &&
                        withoutLeadingOnes(addend.shape()) == withoutLeadingOnes(outputs);
    const ValueRef product =
        emit.add({Op::FullyConnected, {input, weights, isBias ? emit.reshaped(addend, outputs) : ValueRef()}},
                 Shape{input.shape()[0], outputs[0]});
    return addend && !isBias ? emit.apply(Op::Add, emit.scaled(product, alpha), emit.scaled(addend, beta))
                             : emit.scaled(product, alpha);
}

ValueRef matrixProduct(Emitter& emit) {
    ValueRef left = emit[binary::lhs];
    ValueRef right = emit[binary::rhs];
    const bool isRow = left.shape().size() == 1;
    const bool isColumn = right.shape().size() == 1;
    left = isRow ? emit.withUnitAxes(left, {0}) : left;
    right = isColumn ? emit.withUnitAxes(right, {1}) : right;

    const bool isDense = right.shape().size() == 2 && storedWeightsOf(emit.builder.model(), emit[binary::rhs].id());
    Shape shape = left.shape();
    shape.back() = right.shape().back();
    const ValueRef product = isDense ? emit.add(Draft(Op::FullyConnected, {left, emit.transposed(right, {1, 0})})
                                                    .set(attr::keepNumDims, shape.size() > 2),
                                                shape)
                                     : emit.add({Op::BatchMatMul, {left, right}});
    Ints added;
    if (isRow)
        added.push_back(std::ssize(product.shape()) - 2);
    if (isColumn)
        added.push_back(std::ssize(product.shape()) - 1);
    return emit.withoutAxes(product, added);
}

ValueRef contraction(Emitter& emit) {
    return emit.add(orDecline(spellEinsum(emit.node, emit.builder)));
}

ValueRef attention(Emitter& emit) {
    const Attending sizes = attendingOf(emit.operation);
    const ValueRef queries = withHeads(emit, slot::query, sizes.queryHeads);
    ValueRef scores =
        emit.add(Draft(Op::BatchMatMul, {queries, forEachQueryHead(emit, slot::key, sizes)}).set(attr::adjointY, true));
    scores = emit.scaled(scores, attentionScaleOf(emit.operation));
    if (const ValueRef mask = emit[slot::mask])
        scores = mask.element() == ElementType::Bool ? emit.select(mask, scores, emit.number(-HUGE_VAL))
                                                     : emit.apply(Op::Add, scores, mask);
    if (emit[key::isCausal])
        scores = emit.select(causalMaskFor(emit, scores), scores, emit.number(-HUGE_VAL));

    const ValueRef shares = emit.add(Draft(Op::Softmax, {scores}).set(attr::beta, 1));
    const ValueRef mixed = emit.add({Op::BatchMatMul, {shares, forEachQueryHead(emit, slot::value, sizes)}});
    if (emit[slot::query].shape().size() == 4)
        return mixed;
    const Extents extents = emit.extentsOf(emit[slot::query]);
    return emit.reshaped(emit.transposed(mixed, headsFirst),
                         Extents{extents[0], extents[1], sizes.queryHeads * sizes.valueDepth});
}

} // namespace gs::passes::onnx
