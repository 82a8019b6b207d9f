#include "views/drawing/layout/cutting.h"

#include "core/base/random.h"

namespace gs::views {

void Seam::addNeighbour(const Diagram& diagram, BoxId id, bool isBefore) {
    const Box& box = diagram.boxes[id];
    const Card& card = diagram.cards[box.cardOn({})];
    const auto hashNumber = [&](std::uint64_t number) { return Random(number * 2 + (isBefore ? 1 : 0)).next(); };
    // The titles of ports and blocks are names. Qt's own hash differs from one machine to another.
    std::uint64_t kind = 0;
    if (card.kind == Card::Kind::Operator)
        for (const QChar letter : card.title)
            kind = kind * 31 + letter.unicode();
    kinds += hashNumber(kind);
    identities += hashNumber((box.block ? diagram.outline.blocks[box.block].first : box.node).index());
}

std::vector<Piece> cut(std::span<const Cuttable> items, std::size_t leastWeight,
                       const std::function<bool(const Piece&)>& isTooLarge) {
    std::vector<std::size_t> weightBefore{0};
    for (const Cuttable& item : items)
        weightBefore.push_back(weightBefore.back() + item.weight);
    const auto between = [&](std::size_t first, std::size_t end) {
        return Piece{first, end, weightBefore[end] - weightBefore[first]};
    };
    std::vector<Piece> pieces;
    for (std::vector<Piece> waiting{between(0, items.size())}; !waiting.empty();) {
        const Piece piece = waiting.back();
        waiting.pop_back();
        if (piece.end - piece.first < 2 || !isTooLarge(piece)) {
            pieces.push_back(piece);
            continue;
        }
        const std::size_t least = std::min(leastWeight, piece.weight / 3);
        const auto badness = [&](std::size_t at) {
            const bool leavesSliver = std::min(between(piece.first, at).weight, between(at, piece.end).weight) < least;
            return std::pair(leavesSliver, items[at].seam);
        };
        std::size_t best = piece.first + 1;
        for (std::size_t at = best + 1; at < piece.end; ++at)
            if (badness(at) < badness(best))
                best = at;
        waiting.push_back(between(best, piece.end));
        waiting.push_back(between(piece.first, best));
    }
    return pieces;
}

} // namespace gs::views
