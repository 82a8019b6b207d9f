#pragma once

#include "views/drawing/layout/diagram.h"

#include <functional>

namespace gs::views {

/// A Seam is a place to cut a sequence, and the least seam is the best. It depends only on what lies next to it, so a
/// change in one place leaves the cuts elsewhere as they were, and repeated blocks are all cut alike.
struct Seam {
    int crossings = 0;
    /// This is a hash of the kinds of operator beside the seam.
    std::uint64_t kinds = 0;
    /// This is a hash of which nodes those are. It breaks ties.
    std::uint64_t identities = 0;

    void addNeighbour(const Diagram& diagram, BoxId id, bool isBefore);
    auto operator<=>(const Seam&) const = default;
};

struct Cuttable {
    /// This seam lies before the item.
    Seam seam;
    std::size_t weight = 1;
};

/// A Piece is the items from `first` up to, but not including, `end`.
struct Piece {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t weight = 0;
};

/// `cut` splits the items at the best seam, and each half again while it is too large. The pieces come in order.
std::vector<Piece> cut(std::span<const Cuttable> items, std::size_t leastWeight,
                       const std::function<bool(const Piece&)>& isTooLarge);

} // namespace gs::views
