#include "passes/layout/moves.h"

#include "core/ops/inference.h"
#include "passes/common/guards.h"

#include <algorithm>
#include <set>

namespace gs::passes {
namespace {

/// A rule must not cost what the model does. A longer chain is shortened piece by piece.
constexpr std::size_t mostMoves = 8;

} // namespace

std::optional<Move> moveOf(const Model& model, NodeId id) {
    if (!id)
        return std::nullopt;
    const Node& node = model[id];
    const bool isMove =
        node.op == Op::Transpose || node.op == Op::Reshape || node.op == Op::Squeeze || node.op == Op::ExpandDims;
    if (!isMove || node.operands.empty() || !node.operands[0] || node.results.size() != 1 || touchesState(model, node))
        return std::nullopt;
    const Value& input = model[node.operands[0]];
    const Value& result = model[node.results[0]];
    const bool isConstant = node.operands.size() < 2 || !node.operands[1] || model[node.operands[1]].isPlainConstant();
    const bool keepsScale = input.quantization.sameMeaning(result.quantization) && input.quantization.scale.size() <= 1;
    if (!isConstant || !keepsScale || !input.type.shape || !result.type.shape)
        return std::nullopt;

    const Operation operation(model, node);
    const Types types = inferTypes(operation).value_or(Types());
    if (types.empty() || !types[0].shape || !compatible(types[0], result.type))
        return std::nullopt;
    Move move{id, node.operands[0], node.results[0], *types[0].shape};
    if (node.op == Op::Transpose)
        move.order = permutationOf(operation);
    return move;
}

std::optional<Move> transposeOf(const Model& model, NodeId id) {
    return id && model[id].op == Op::Transpose ? moveOf(model, id) : std::nullopt;
}

Moves movesUpTo(const Model& model, NodeId last) {
    Moves moves;
    for (auto move = moveOf(model, last); move && moves.size() < mostMoves;
         move = moveOf(model, model.producer(move->input)))
        moves.insert(moves.begin(), *move);
    return moves;
}

std::vector<NodeId> readersOf(const Model& model, ValueId value) {
    std::set<NodeId> readers;
    for (const Use& use : model.uses(value))
        readers.insert(use.node);
    return {readers.begin(), readers.end()};
}

NodeId soleReaderOf(const Model& model, ValueId value) {
    return model.needs(value) == 1 && model.uses(value).size() == 1 ? model.uses(value)[0].node : NodeId();
}

Moves movesFrom(const Model& model, NodeId first) {
    Moves moves;
    for (auto move = moveOf(model, first); move && moves.size() < mostMoves;
         move = moveOf(model, soleReaderOf(model, move->result)))
        moves.push_back(*move);
    return moves;
}

std::optional<Rearrangement> follow(std::optional<Rearrangement> start, std::span<const Move> moves) {
    for (const Move& move : moves)
        if (start)
            start = move.order ? start->transposed(*move.order) : start->reshaped(move.resultShape);
    return start;
}

std::optional<Rearrangement> follow(const Model& model, std::span<const Move> moves) {
    return follow(Rearrangement::of(*model[moves.front().input].type.shape), moves);
}

OrMiss<void> relyOnMoves(std::span<const Move> moves, Builder& builder) {
    for (const Move& move : moves)
        builder.relyOn(builder.ref(move.node));
    return hasTrueShape(builder.ref(moves.front().node), builder.ref(moves.front().input), builder);
}

} // namespace gs::passes
