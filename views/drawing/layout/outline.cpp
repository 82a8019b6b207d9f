#include "views/drawing/layout/outline.h"

#include <algorithm>

namespace gs::views {
namespace {

/// The operator's bare title would suggest that it is still there.
std::string labelOfUnrolled(const Node& node) {
    constexpr std::string_view usualKind = "UnidirectionalSequence";
    const std::string title = titleOf(node);
    return "Unrolled " + title.substr(title.starts_with(usualKind) ? usualKind.size() : 0);
}

/// A converter joins the names of all that it fused with semicolons.
std::string_view ownName(std::string_view name) {
    return name.substr(0, name.find(';'));
}

std::string_view scopeOf(std::string_view name) {
    const std::size_t slash = name.rfind('/');
    return name.substr(0, slash == std::string_view::npos ? 0 : slash);
}

std::string_view leafOf(std::string_view name) {
    return name.substr(name.rfind('/') + 1);
}

/// This makes a block of every scope and unrolling first, and then drops those that would not help.
class OutlineBuilder {
public:
    explicit OutlineBuilder(const Unrollings& unrollings)
        : _unrollings(unrollings), _ofUnrolling(unrollings.all.size()) {}

    Outline run(std::span<const NamedNode> nodes) {
        for (const NamedNode& node : nodes) {
            const Id<Unrolling> origin = _unrollings.ofNode.valueAt(node.id);
            _all.blockOf.resize(std::max(_all.blockOf.size(), node.id.index() + 1));
            _all.blockOf[node.id] = origin ? blockFor(origin) : blockFor(scopeOf(ownName(node.name)));
        }
        for (const NamedNode& node : nodes) {
            // A block's result often has the name of the block itself.
            if (const auto named = _ofScope.find(ownName(node.name));
                named != _ofScope.end() && !_unrollings.ofNode.valueAt(node.id))
                _all.blockOf[node.id] = named->second;
            for (BlockId id = _all.blockOf[node.id]; id; id = _all.blocks[id].parent) {
                Block& block = _all.blocks[id];
                if (block.size == 0)
                    block.first = node.id;
                ++block.size;
            }
        }
        return pruneBlocks(nodes.size());
    }

private:
    BlockId blockFor(std::string_view scope, std::size_t depth = 0) {
        if (scope.empty() || depth == limits::nesting)
            return {};
        if (const auto known = _ofScope.find(scope); known != _ofScope.end())
            return known->second;
        const BlockId parent = blockFor(scopeOf(scope), depth + 1);
        const BlockId block = _all.blocks.add({{{}, std::string(scope)}, parent, std::string(leafOf(scope))});
        _ofScope[scope] = block;
        return block;
    }

    BlockId blockFor(Id<Unrolling> id) {
        if (_ofUnrolling[id])
            return _ofUnrolling[id];
        const Unrolling& unrolling = _unrollings.all[id];
        const std::string_view scope = scopeOf(ownName(unrolling.name));
        const BlockId parent = unrolling.parent ? blockFor(unrolling.parent) : blockFor(scope);
        // A cell is named as in "lstm/t7/h".
        const bool isPart = info(unrolling.node->op).has(Trait::UnrolledPart);
        std::string label = isPart ? std::string(leafOf(scope)) : labelOfUnrolled(*unrolling.node);
        _ofUnrolling[id] =
            _all.blocks.add({{unrolling.root, {}}, parent, std::move(label), unrolling.node, unrolling.parts});
        return _ofUnrolling[id];
    }

    /// A scope that is nearly all of what is around it says nothing new.
    bool helps(const Block& block, std::size_t outerSize, bool isOutermost) const {
        if (block.origin)
            return block.size > 1;
        return block.size > 1 && (isOutermost ? block.size * 10 < outerSize * 9 : block.size + 2 < outerSize);
    }

    Outline pruneBlocks(std::size_t nodeCount) {
        Outline outline;
        Indexed<BlockId, BlockId> heirs;
        for (Block& block : _all.blocks) {
            block.parent = heirs.valueAt(block.parent);
            const bool stays =
                helps(block, block.parent ? outline.blocks[block.parent].size : nodeCount, !block.parent);
            heirs.add(stays ? outline.blocks.add(std::move(block)) : block.parent);
        }
        outline.blockOf = std::move(_all.blockOf);
        for (BlockId& block : outline.blockOf)
            block = heirs.valueAt(block);
        return outline;
    }

    const Unrollings& _unrollings;
    Outline _all;
    std::unordered_map<std::string_view, BlockId> _ofScope;
    Indexed<Id<Unrolling>, BlockId> _ofUnrolling;
};

} // namespace

std::vector<BlockId> Outline::around(BlockId innermost) const {
    std::vector<BlockId> ids;
    for (BlockId id = innermost; id; id = blocks[id].parent)
        ids.push_back(id);
    return ids;
}

bool Outline::contains(BlockId outer, BlockId inner) const {
    while (inner && inner.index() > outer.index())
        inner = blocks[inner].parent;
    return inner == outer;
}

BlockId Outline::find(const BlockKey& key) const {
    const auto found = std::ranges::find(blocks, key, &Block::key);
    return found == blocks.end() ? BlockId() : BlockId(found - blocks.begin());
}

BlockId Outline::foldedAround(NodeId node) const {
    const BlockId innermost = blockOf.valueAt(node);
    return innermost ? blocks[innermost].foldedInto : BlockId();
}

Outline outlineOf(std::span<const NamedNode> nodes, const Unrollings& unrollings) {
    return OutlineBuilder(unrollings).run(nodes);
}

void fold(Outline& outline, const Folding& folding, std::span<const NodeId> wanted) {
    constexpr std::size_t largeUnrolling = 100;
    Indexed<BlockId, bool> isWanted(outline.blocks.size());
    for (const NodeId node : wanted)
        for (BlockId id = outline.blockOf.valueAt(node); id && !isWanted[id]; id = outline.blocks[id].parent)
            isWanted[id] = true;

    Indexed<BlockId, bool> closesParts(outline.blocks.size());
    for (const BlockId id : outline.blocks.ids()) {
        Block& block = outline.blocks[id];
        const auto chosen = folding.chosen.find(block.key);
        const bool isChosen = chosen != folding.chosen.end();
        const bool tendsToClose = closesParts.valueAt(block.parent) || (folding.others == Folding::Others::Automatic &&
                                                                        block.origin && block.size > largeUnrolling);
        const bool isClosed = isChosen ? chosen->second == Fold::Closed
                                       : folding.others == Folding::Others::Closed || (tendsToClose && !isWanted[id]);
        closesParts[id] = isChosen || tendsToClose;
        block.foldedInto = block.parent ? outline.blocks[block.parent].foldedInto : BlockId();
        if (!block.foldedInto && isClosed)
            block.foldedInto = id;
    }
}

void setAside(Outline& outline, std::span<const NamedNode> nodes, const ExcerptPlan& excerpt) {
    // In the order of the enum.
    constexpr std::array labels{"", "Earlier", "In between", "Later", "The change"};
    std::array<BlockId, labels.size()> blocks;
    for (const NamedNode& node : nodes) {
        const Aside aside = excerpt.asides.valueAt(node.id);
        if (aside == Aside::None)
            continue;
        BlockId& id = blocks[static_cast<std::size_t>(aside)];
        if (!id) {
            const std::string label = labels[static_cast<std::size_t>(aside)];
            // No name scope has a semicolon.
            Block block{.key = {{}, ';' + label}, .label = label, .first = node.id, .isAside = true};
            if (aside == Aside::Change && excerpt.unrolling) {
                block.label = excerpt.unrolling->label;
                block.origin = excerpt.unrolling->origin;
                block.parts = excerpt.unrolling->parts;
            }
            id = outline.blocks.add(std::move(block));
            outline.blocks[id].foldedInto = id;
        }
        ++outline.blocks[id].size;
        outline.blockOf[node.id] = id;
    }
}

} // namespace gs::views
