// A chain of Transposes and Reshapes   becomes   the least that moves the data so.

#include "passes/common/guards.h"
#include "passes/layout/layer_order.h"
#include "passes/layout/moves.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

/// Fewer Transposes count first, and fewer operators second.
struct ChainCost {
    int transposes = 0;
    int operators = 0;
    auto operator<=>(const ChainCost&) const = default;
};

/// A move whose result is also read elsewhere stays, and so do those before it.
ChainCost savingsOf(std::span<const Move> moves, const Model& model) {
    ChainCost saved;
    for (auto move = moves.rbegin(); move != moves.rend(); ++move) {
        if (move != moves.rbegin() && model.needs(move->result) != 1)
            break;
        saved.transposes += move->order ? 1 : 0;
        ++saved.operators;
    }
    return saved;
}

/// A ShortChain is a Reshape to `middle`, a Transpose and another Reshape, each of which may be needless.
struct ShortChain {
    Shape source;
    Shape middle;
    std::optional<Permutation> order;
    Shape result;

    Shape transposed() const { return order ? permuted(middle, *order) : middle; }
    ChainCost cost() const {
        const int transposes = order ? 1 : 0;
        return {transposes, transposes + (source != middle ? 1 : 0) + (transposed() != result ? 1 : 0)};
    }
};

/// The Transpose may take the source as it is, or give the result as it is, or else have the lowest rank.
std::optional<ShortChain> shortestFor(const Rearrangement& moved, const Shape& source, std::size_t highestRank) {
    const Shape result = moved.shape();
    if (!moved.movesData())
        return ShortChain{source, source, std::nullopt, result};
    std::vector<Shape> middles{source};
    if (const std::optional<Permutation> back = moved.inverse().asTransposeOf(result))
        middles.push_back(permuted(result, *back));
    middles.push_back(moved.coarsestSource());
    std::optional<ShortChain> best;
    for (const Shape& middle : middles) {
        const ShortChain chain{source, middle, moved.asTransposeOf(middle), result};
        if (chain.order && middle.size() <= highestRank && (!best || chain.cost() < best->cost()))
            best = chain;
    }
    return best;
}

/// The rank may rise to 5 to save a Transpose, but only to 4, which accelerators take, to save a Reshape.
std::optional<ShortChain> shorterThan(std::span<const Move> moves, const Model& model) {
    const ChainCost saved = savingsOf(moves, model);
    const std::optional<Rearrangement> moved = saved.transposes > 0 ? follow(model, moves) : std::nullopt;
    if (!moved)
        return std::nullopt;
    std::size_t highestRank = saved.transposes > 1 ? highestTransposeRank : 4;
    for (const Move& move : moves)
        highestRank = std::max(highestRank, move.order ? move.order->size() : 0);
    const auto chain = shortestFor(*moved, *model[moves.front().input].type.shape, highestRank);
    return chain && chain->cost() < saved ? chain : std::nullopt;
}

void labelMoves(std::span<const Move> moves, Builder& builder) {
    for (const Move& move : moves)
        builder.labelRole(builder.ref(move.node), move.order ? "moves data" : "regroups axes");
}

Outcome replaceChain(std::span<const Move> moves, const ShortChain& chain, Builder& builder) {
    GS_CHECK(relyOnMoves(moves, builder));
    labelMoves(moves, builder);
    ValueRef tensor = builder.ref(moves.front().input);
    std::optional<Draft> last;
    const auto lastResult = [&](std::string_view name) { return last ? builder.add(*last, name) : tensor; };
    if (chain.source != chain.middle)
        last = *reshapeTo(builder, tensor, chain.middle);
    if (chain.order)
        last = Draft(Op::Transpose, {lastResult("regrouped"), builder.integers(*chain.order)});
    if (chain.transposed() != chain.result)
        last = *reshapeTo(builder, lastResult("transposed"), chain.result);
    if (last)
        return builder.replace(builder.root(), *last);
    builder.assign({builder.root().result()}, {tensor});
    return builder.finishWithoutRoot();
}

/// The result has the chain that ends in the node, if that has both a Transpose and a Reshape.
OrMiss<Moves> mixedChainUpTo(NodeRef node, const Model& model) {
    Moves moves = movesUpTo(model, node.id());
    const auto transposes = std::ranges::count_if(moves, [](const Move& move) { return move.order.has_value(); });
    if (transposes == 0 || transposes == std::ssize(moves))
        return unrelated(node, "it does not end a chain of Transposes and Reshapes");
    return moves;
}

Outcome shortenChain(NodeRef node, Builder& builder) {
    GS_TRY(moves, mixedChainUpTo(node, builder.model()));
    for (std::span<const Move> tail = moves; tail.size() > 1; tail = tail.subspan(1))
        if (const std::optional<ShortChain> chain = shorterThan(tail, builder.model()))
            return replaceChain(tail, *chain, builder);
    return unrelated(node, "nothing shorter moves the data so");
}

/// DEPTH_TO_SPACE finds the pixels of a block one after the other in the depth. PyTorch has each channel's together.
enum class BlockOrder : bool { PixelByPixel, ChannelByChannel };

/// The result is what it takes to spread the depth of `deep` over the larger image `wide`.
std::optional<Rearrangement> spreading(const Shape& deep, const Shape& wide, BlockOrder order) {
    if (deep.size() != 4 || wide.size() != 4 || std::min({deep[1], deep[2], wide[3]}) < 1 || wide[1] <= deep[1])
        return std::nullopt;
    const Dim block = wide[1] / deep[1];
    if (wide != Shape{deep[0], deep[1] * block, deep[2] * block, deep[3] / block / block})
        return std::nullopt;
    const bool isByPixel = order == BlockOrder::PixelByPixel;
    const Moves moves{
        {.resultShape = isByPixel ? Shape{deep[0], deep[1], deep[2], block, block, wide[3]}
                                  : Shape{deep[0], deep[1], deep[2], wide[3], block, block}},
        {.order = isByPixel ? Permutation{0, 1, 3, 2, 4, 5} : Permutation{0, 1, 4, 2, 5, 3}},
    };
    return follow(Rearrangement::of(deep), moves);
}

/// The convolution can give its channels pixel by pixel just as well.
OrMiss<ValueRef> channelsByPixel(ValueRef deep, Dim block, Builder& builder) {
    const NodeRef conv = deep.producer();
    const Dim channels = deep.shape()[3] / block / block;
    Ints positions;
    for (Dim pixel = 0; pixel < block * block; ++pixel)
        for (Dim channel = 0; channel < channels; ++channel)
            positions.push_back(channel * block * block + pixel);
    GS_TRY(shuffled, withShuffledChannels(conv, positions, builder));
    builder.labelRole(conv, "reorders its filters");
    return builder.addLike(deep, shuffled);
}

bool spreads(const Rearrangement& moved, const Shape& deep, const Shape& wide, BlockOrder order) {
    const std::optional<Rearrangement> wanted = spreading(deep, wide, order);
    return wanted && wanted->movesDataAs(moved);
}

/// A BlockMove is a DEPTH_TO_SPACE or a SPACE_TO_DEPTH that does what a chain does.
struct BlockMove {
    Op op{};
    Dim block = 1;
    BlockOrder order = BlockOrder::PixelByPixel;
};

std::optional<BlockMove> asBlockMove(std::span<const Move> moves, const Model& model) {
    const ValueId input = moves.front().input;
    const Shape& source = *model[input].type.shape;
    const Shape& result = moves.back().resultShape;
    if (source.size() != 4 || result.size() != 4 || source[1] == result[1])
        return std::nullopt;
    const std::optional<Rearrangement> moved = follow(model, moves);
    const ChainCost saved = savingsOf(moves, model);
    if (!moved || !moved->movesData() || saved.transposes == 0)
        return std::nullopt;
    if (spreads(moved->inverse(), result, source, BlockOrder::PixelByPixel))
        return BlockMove{Op::SpaceToDepth, source[1] / result[1]};
    if (spreads(*moved, source, result, BlockOrder::PixelByPixel))
        return BlockMove{Op::DepthToSpace, result[1] / source[1]};
    const NodeId layer = model.producer(input);
    const bool hasOwnConvolution = layer && model[layer].op == Op::Conv2D && !touchesState(model, model[layer]) &&
                                   model.needs(input) == 1 && saved.operators == std::ssize(moves);
    if (hasOwnConvolution && spreads(*moved, source, result, BlockOrder::ChannelByChannel))
        return BlockMove{Op::DepthToSpace, result[1] / source[1], BlockOrder::ChannelByChannel};
    return std::nullopt;
}

Outcome replaceByBlockMove(std::span<const Move> moves, const BlockMove& blocks, Builder& builder) {
    using enum ElementType;
    ValueRef source = builder.ref(moves.front().input);
    if (std::ranges::count(std::array{Float32, Int8, UInt8, Int32, Int64}, source.element()) == 0)
        return miss(builder.root(), "runtimes have no such operator for {}", info(source.element()).name);
    GS_CHECK(relyOnMoves(moves, builder));
    labelMoves(moves, builder);
    if (blocks.order == BlockOrder::ChannelByChannel) {
        GS_TRY(shuffled, channelsByPixel(source, blocks.block, builder));
        source = shuffled;
    }
    return builder.replace(builder.root(), Draft(blocks.op, {source}).set(attr::blockSize, blocks.block));
}

Outcome chainIntoBlocks(NodeRef node, Builder& builder) {
    GS_TRY(moves, mixedChainUpTo(node, builder.model()));
    for (std::span<const Move> tail = moves; tail.size() > 1; tail = tail.subspan(1))
        if (const std::optional<BlockMove> blocks = asBlockMove(tail, builder.model()))
            return replaceByBlockMove(tail, *blocks, builder);
    return unrelated(node, "it does not move blocks of pixels into the depth, or out of it");
}

const std::vector chainEnds{Op::Transpose, Op::Reshape, Op::Squeeze, Op::ExpandDims};

const Rule movesIntoBlocks{
    .name = "moves-into-blocks",
    .law = "reshape(transpose(reshape(x))) = depth_to_space(x) or space_to_depth(x)",
    .roots = chainEnds,
    .propose = chainIntoBlocks,
    .example = R"(graph main(x: f32[1,2,3,8]) -> (y) {
  blocks = const i32[6] [1, 2, 3, 2, 2, 2]
  p = const i32[6] [0, 1, 3, 2, 4, 5]
  image = const i32[4] [1, 4, 6, 2]
  r = RESHAPE(x, blocks)
  t = TRANSPOSE(r, p)
  y = RESHAPE(t, image)
})",
    .guards = Guards{"it does not end a chain of Transposes and Reshapes",
                     "it does not move blocks of pixels into the depth, or out of it",
                     "runtimes have no such operator for {i16}"} +
              shuffledChannelGuards + trueShapeGuards,
};

const Rule shortenMoves{
    .name = "shorten-moves",
    .law = "transpose(reshape(transpose(x))) = the fewest Transposes and Reshapes that move the data so",
    .roots = chainEnds,
    .propose = shortenChain,
    .example = R"(graph main(x: f32[1,6,5]) -> (y) {
  p = const i32[3] [0, 2, 1]
  planes = const i32[4] [1, 5, 2, 3]
  q = const i32[4] [0, 2, 3, 1]
  t = TRANSPOSE(x, p)
  r = RESHAPE(t, planes)
  y = TRANSPOSE(r, q)
})",
    .guards = Guards{"it does not end a chain of Transposes and Reshapes", "nothing shorter moves the data so"} +
              trueShapeGuards,
};

} // namespace

Rules chainRules() {
    return {movesIntoBlocks, shortenMoves};
}

} // namespace gs::passes
