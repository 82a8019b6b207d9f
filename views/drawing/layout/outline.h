#pragma once

#include "core/debugger/folding.h"
#include "core/rewrite/origins.h"

namespace gs::views {

struct Block;
using BlockId = Id<Block>;

/// A Block is a group of operators that belong together, and can be folded into one card.
struct Block {
    BlockKey key;
    BlockId parent;
    /// The label is not safe to print as it is.
    std::string label;
    /// If the block came from an unrolling, this is the node that was unrolled.
    Shared<Node> origin;
    /// The origin became this many cells or iterations.
    std::size_t parts = 0;
    /// The size counts the block's operators, with those of the blocks inside.
    std::size_t size = 0;
    NodeId first;
    /// This is the outermost folded block among this one and those around it. It is empty if all are open.
    BlockId foldedInto;
};

/// An Outline holds a graph's blocks: its name scopes, and within them what each unrolling made.
struct Outline {
    /// A block comes before those inside it.
    Indexed<BlockId, Block> blocks;
    /// Each node maps to the innermost block around it.
    Indexed<NodeId, BlockId> blockOf;

    /// The blocks come from the innermost outwards.
    std::vector<BlockId> around(BlockId innermost) const;
    BlockId find(const BlockKey& key) const;
    BlockId foldedAround(NodeId node) const;
};

struct NamedNode {
    NodeId id;
    std::string_view name;
};

Outline outlineOf(std::span<const NamedNode> nodes, const Unrollings& unrollings);
/// `wanted` are the nodes that the picture is about. Only the user's own choice hides them.
void fold(Outline& outline, const Folding& folding, std::span<const NodeId> wanted);

} // namespace gs::views
