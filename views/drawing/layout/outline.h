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
    /// An excerpt has made this block of what it sets aside.
    bool isAside = false;
};

/// An Aside is a card of an excerpt, and is named after where its operators lie.
enum class Aside : std::uint8_t { None, Earlier, Between, Later, Change };

/// An excerpt shows what a step changed and its neighbours, as a text diff shows a few lines around a change. Its plan
/// says what is set aside.
struct ExcerptPlan {
    Indexed<NodeId, Aside> asides;
    /// If the change is set aside and is an unrolling, its card looks as this block's would.
    std::optional<Block> unrolling;
};

/// An Outline holds a graph's blocks: its name scopes, and within them what each unrolling made.
struct Outline {
    /// A block comes before those inside it.
    Indexed<BlockId, Block> blocks;
    /// Each node maps to the innermost block around it.
    Indexed<NodeId, BlockId> blockOf;

    /// The blocks come from the innermost outwards.
    std::vector<BlockId> around(BlockId innermost) const;
    /// A block contains itself.
    bool contains(BlockId outer, BlockId inner) const;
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
/// Each aside becomes a folded block.
void setAside(Outline& outline, std::span<const NamedNode> nodes, const ExcerptPlan& excerpt);

} // namespace gs::views
