#pragma once

#include "core/ops/rearrangement.h"
#include "core/rewrite/builder.h"

// These functions read the model directly. A rule may look far with them, and rely only on what it then rewrites.
namespace gs::passes {

/// A Move is a well-formed Transpose, Reshape, Squeeze or ExpandDims that goes by constants and keeps the scale.
struct Move {
    NodeId node;
    ValueId input;
    ValueId result;
    Shape resultShape;
    /// Only a Transpose has an order.
    std::optional<Permutation> order;
};
using Moves = std::vector<Move>;

std::optional<Move> moveOf(const Model& model, NodeId id);
/// The result is empty for any other node than a Transpose.
std::optional<Move> transposeOf(const Model& model, NodeId id);

/// The chain of moves ends in this node, and is empty if that is no move. Others may read what lies in between.
Moves movesUpTo(const Model& model, NodeId last);
/// The chain of moves starts with this node. Nothing else reads what lies in between.
Moves movesFrom(const Model& model, NodeId first);
/// The readers come oldest first, each once.
std::vector<NodeId> readersOf(const Model& model, ValueId value);
/// This is the node that reads the value, if nothing else needs that.
NodeId soleReaderOf(const Model& model, ValueId value);

/// The result is what the moves do in a row, after `start`.
std::optional<Rearrangement> follow(std::optional<Rearrangement> start, std::span<const Move> moves);
std::optional<Rearrangement> follow(const Model& model, std::span<const Move> moves);

/// This makes the moves part of the step, and checks that the shapes by which they were judged are true.
OrMiss<void> relyOnMoves(std::span<const Move> moves, Builder& builder);

/// A Transpose of a higher rank than this is not in every runtime.
constexpr std::size_t highestTransposeRank = 5;

} // namespace gs::passes
