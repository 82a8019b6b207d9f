// A matrix product can read its right side transposed, and weights can be stored in any order.

#include "passes/layout/absorbers.h"

#include "core/ops/dialect.h"
#include "passes/common/guards.h"
#include "passes/common/weights.h"
#include "passes/layout/layer_order.h"
#include "passes/layout/moves.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// A hybrid product is left alone: its kernels differ in what they take.
bool takesAsRightSide(const Model& model, const Node& node, ValueId value) {
    return node.op == Op::BatchMatMul && node.operands.size() == 2 && node.operands[binary::rhs] == value &&
           node.operands[binary::lhs] && node.operands[binary::lhs] != value &&
           model[node.operands[binary::lhs]].type.element == model[value].type.element;
}

bool takesAsRows(const Model& model, NodeId reader, ValueId value) {
    return reader && model[reader].op == Op::FullyConnected && model[reader].operands.size() >= 2 &&
           model[reader].operands[fullyConnected::input] == value && model[reader].operands[fullyConnected::weights] &&
           !touchesState(model, model[reader]);
}

/// The result says from where in its row each feature of the layer comes, if the moves keep the rows apart.
std::optional<Ints> featurePositions(const Model& model, NodeId dense, const std::optional<Rearrangement>& moved) {
    const std::optional<Shape>& shape = model[model[dense].operands[fullyConnected::weights]].type.shape;
    if (!moved || !shape || shape->size() != 2 || get(model[dense], attr::weightsFormat) != 0)
        return std::nullopt;
    return moved->positionsWithinRows(shape->back());
}

/// The chain starts with the last Transpose before the right side, and is empty if there is none.
Moves transposeBeforeRightSide(const Model& model, const Node& product) {
    const ValueId right = product.operands.size() == 2 ? product.operands[binary::rhs] : ValueId();
    if (!right || !takesAsRightSide(model, product, right))
        return {};
    Moves chain;
    for (const Move& move : movesUpTo(model, model.producer(right))) {
        if (move.order)
            chain.clear();
        if (move.order || !chain.empty())
            chain.push_back(move);
    }
    return chain;
}

bool onlySwapsLastTwo(const Moves& chain, const Model& model) {
    const Permutation swap = lastTwoSwapped(chain.back().resultShape.size());
    if (chain.size() == 1 && chain.front().order == swap)
        return true;
    const std::optional<Rearrangement> moved = follow(model, chain);
    const std::optional<Rearrangement> movedBack = moved ? moved->transposed(swap) : std::nullopt;
    return movedBack && !movedBack->movesData();
}

/// Several products may share the chain. It goes with the last of them.
bool servesOnlyRightSides(const Moves& chain, const Model& model) {
    const ValueId right = chain.back().result;
    const auto isPrivate = [&](const Move& move) { return move.result == right || model.needs(move.result) == 1; };
    const auto isRightSide = [&](const Use& use) { return takesAsRightSide(model, model[use.node], right); };
    return std::ranges::all_of(chain, isPrivate) && !model.isPinned(right) &&
           std::ranges::all_of(model.uses(right), isRightSide);
}

Outcome intoMatrixProduct(NodeRef product, Builder& builder) {
    const Model& model = builder.model();
    const Moves chain = transposeBeforeRightSide(model, model[product.id()]);
    if (chain.empty())
        return unrelated(product, "its right side does not come from a Transpose");
    if (!onlySwapsLastTwo(chain, model))
        return unrelated(product, "the Transpose before it does more than swap rows and columns");
    if (!servesOnlyRightSides(chain, model))
        return unrelated(product, "the Transpose before it is also needed elsewhere");
    GS_CHECK(relyOnMoves(chain, builder));

    ValueRef right = builder.ref(chain.front().input);
    const Shape& shape = chain.back().resultShape;
    if (const Shape swapped = permuted(shape, lastTwoSwapped(shape.size())); right.shape() != swapped) {
        GS_TRY(reshape, reshapeTo(builder, right, swapped));
        right = builder.add(reshape, "right");
    }
    builder.labelRole(builder.ref(chain.front().node), "swaps rows and columns");
    builder.labelRole(product, "reads it swapped");
    return builder.replace(product,
                           Draft(product).set(binary::rhs, right).set(attr::adjointY, !product[attr::adjointY]));
}

Outcome intoConstant(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const std::optional<Move> transpose = moveOf(model, node.id());
    if (!transpose || !storedWeightsOf(model, transpose->input) || model.isPinned(transpose->result))
        return unrelated(node, "it does not transpose weights for another operator");
    GS_CHECK(hasMovableWeights(node, node.input(), "input", model).map_error(asUnrelated));
    builder.labelRole(node, "of weights");
    return builder.replace(node, transposedWeights(node.input(), *transpose->order, builder));
}

Outcome intoNextDense(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const Moves moves = movesFrom(model, node.id());
    const NodeId reader = moves.empty() ? NodeId() : soleReaderOf(model, moves.back().result);
    if (!reader || !takesAsRows(model, reader, moves.back().result))
        return unrelated(node, "its result does not go to one FullyConnected alone");
    const NodeRef dense = builder.ref(reader);
    const std::optional<Ints> positions = featurePositions(model, reader, follow(model, moves));
    if (!positions)
        return unrelated(node, "it moves data from one row of the FullyConnected to another");
    GS_CHECK(hasMovableWeights(dense, dense[fullyConnected::weights], "matrix", model));
    GS_CHECK(relyOnMoves(moves, builder));

    builder.labelRole(node, "reorders the features");
    builder.labelRole(dense, "reorders its columns");
    ValueRef rows = node.input();
    if (rows.shape() != moves.back().resultShape) {
        GS_TRY(flatten, reshapeTo(builder, rows, moves.back().resultShape));
        rows = builder.addLike(dense.input(), flatten.standFor(builder.ref(moves.back().node)));
    }
    const ValueRef weights = pickedWeights(dense[fullyConnected::weights], 1, inverseOf(*positions), builder);
    return builder.replace(dense, Draft(dense).set(fullyConnected::input, rows).set(fullyConnected::weights, weights));
}

Outcome intoEarlierLayer(NodeRef node, Builder& builder) {
    const Model& model = builder.model();
    const Moves moves = movesUpTo(model, node.id());
    const auto isPrivate = [&](const Move& move) { return model.needs(move.input) == 1; };
    const NodeRef layer = moves.empty() ? NodeRef() : builder.ref(moves.front().input).producer();
    if (!layer.is(Op::Conv2D, Op::FullyConnected) || !std::ranges::all_of(moves, isPrivate))
        return unrelated(node, "its input does not come from a layer that nothing else reads");
    const std::optional<Rearrangement> moved = follow(model, moves);
    const Shape& layerShape = *model[moves.front().input].type.shape;
    const auto positions = moved && !layerShape.empty() ? moved->positionsWithinRows(layerShape.back()) : std::nullopt;
    if (!positions)
        return unrelated(node, "it moves more than the channels of that layer");
    GS_TRY(shuffled, withShuffledChannels(layer, *positions, builder));
    GS_CHECK(relyOnMoves(moves, builder));

    builder.labelRole(layer, "reorders its filters");
    builder.labelRole(node, "reorders the channels");
    if (moves.back().resultShape == layerShape)
        return builder.replace(node, shuffled);
    GS_TRY(reshape, reshapeTo(builder, builder.addLike(layer.result(), shuffled), moves.back().resultShape));
    return builder.replace(node, reshape);
}

const Rule transposeIntoMatMul{
    .name = "transpose-into-matmul",
    .law = "matmul(a, transpose(b)) = matmul(a, b) with adj_y",
    .roots = {Op::BatchMatMul},
    .propose = intoMatrixProduct,
    .example = R"(graph main(a: f32[2,4,3], b: f32[2,5,3]) -> (y) {
  p = const i32[3] [0, 2, 1]
  t = TRANSPOSE(b, p)
  y = BATCH_MATMUL(a, t)
})",
    .guards = Guards{"its right side does not come from a Transpose",
                     "the Transpose before it does more than swap rows and columns",
                     "the Transpose before it is also needed elsewhere"} +
              trueShapeGuards,
};

const Rule transposeIntoWeights{
    .name = "transpose-into-weights",
    .law = "transpose(dequantize(W), p) = dequantize(Wᵖ)",
    .roots = {Op::Transpose},
    .propose = intoConstant,
    .example = R"(graph main(x: f32[1,2]) -> (y) {
  p = const i32[2] [1, 0]
  stored = const f16[2,3] [1, 2, 3, 4, 5, 6]
  w = DEQUANTIZE(stored)
  t = TRANSPOSE(w, p)
  y = FULLY_CONNECTED(x, t)
})",
    .guards = Guards{"it does not transpose weights for another operator"} + movableWeightsGuards,
};

const Rule transposeIntoDense{
    .name = "transpose-into-dense",
    .law = "dense(flatten(transpose(x, p)), W) = dense(flatten(x), W with its columns reordered)",
    .roots = {Op::Transpose},
    .propose = intoNextDense,
    .example = R"(graph main(x: f32[1,2,2,3]) -> (y) {
  first = const i32[4] [0, 3, 1, 2]
  row = const i32[2] [1, 12]
  w = const f32[2,12] random(1)
  t = TRANSPOSE(x, first)
  flat = RESHAPE(t, row)
  y = FULLY_CONNECTED(flat, w)
})",
    .guards = Guards{"its result does not go to one FullyConnected alone",
                     "it moves data from one row of the FullyConnected to another"} +
              movableWeightsGuards + trueShapeGuards,
};

const Rule transposeIntoLayer{
    .name = "transpose-into-layer",
    .law = "shuffle_channels(layer(x, W, b)) = layer(x, W and b with their rows reordered)",
    .roots = {Op::Transpose},
    .propose = intoEarlierLayer,
    .example = R"(graph main(x: f32[1,2]) -> (y) {
  w = const f32[12,2] random(1)
  b = const f32[12] random(2)
  planes = const i32[4] [1, 3, 2, 2]
  last = const i32[4] [0, 2, 3, 1]
  d = FULLY_CONNECTED(x, w, b)
  image = RESHAPE(d, planes)
  y = TRANSPOSE(image, last)
})",
    .guards = Guards{"its input does not come from a layer that nothing else reads",
                     "it moves more than the channels of that layer"} +
              shuffledChannelGuards + trueShapeGuards,
};

} // namespace

bool absorbsTranspose(const Model& model, NodeId reader, ValueId value, const Permutation& order) {
    if (takesAsRightSide(model, model[reader], value))
        return order == lastTwoSwapped(order.size());
    if (model.needs(value) != 1)
        return false;
    const auto turned = Rearrangement::of(permuted(*model[value].type.shape, order));
    std::optional<Rearrangement> moved = turned ? turned->transposed(inverseOf(order)) : std::nullopt;
    for (const Move& move : movesFrom(model, reader)) {
        moved = follow(moved, {&move, 1});
        if (move.order)
            return moved && moved->coarsestSource().size() <= highestTransposeRank;
        value = move.result;
        reader = soleReaderOf(model, value);
    }
    if (!takesAsRows(model, reader, value) || !featurePositions(model, reader, moved))
        return false;
    return areMovableWeights(model, model[reader].operands[fullyConnected::weights]);
}

Rules absorberRules() {
    return {transposeIntoWeights, transposeIntoMatMul, transposeIntoDense, transposeIntoLayer};
}

} // namespace gs::passes
