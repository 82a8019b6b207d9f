#pragma once

#include "core/debugger/folding.h"
#include "core/rewrite/origins.h"

namespace gs::views {

struct Block;
using BlockId = Id<Block>;

/// Operators that belong together, and can be folded into one card.
struct Block {
    BlockKey key;
    BlockId parent;
    /// Not safe to print as it is.
    std::string label;
    /// What was unrolled into it, if anything.
    Shared<Node> origin;
    /// The cells or iterations that this became.
    std::size_t parts = 0;
    /// With those of the blocks inside.
    std::size_t size = 0;
    NodeId first;
    /// Itself or the outermost block around it that is folded. Empty if it is open.
    BlockId foldedInto;
};

/// A graph's blocks: its name scopes, and within them what each unrolling made.
struct Outline {
    /// A block comes before those inside it.
    Indexed<BlockId, Block> blocks;
    /// The innermost.
    Indexed<NodeId, BlockId> blockOf;

    /// From the innermost outwards.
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
