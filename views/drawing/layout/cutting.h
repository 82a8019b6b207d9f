#pragma once

#include "views/drawing/layout/diagram.h"

#include <functional>

namespace gs::views {

/// A place to cut a sequence. The least is the best. It depends only on what lies next to it, so that a change in one
/// place leaves the cuts elsewhere as they were, and repeated blocks are all cut alike.
struct Seam {
    int crossings = 0;
    /// A hash of the operators beside it.
    std::uint64_t kinds = 0;
    /// A hash of which nodes those are.
    std::uint64_t lot = 0;

    void addNeighbour(const Diagram& diagram, BoxId id, bool isBefore);
    auto operator<=>(const Seam&) const = default;
};

struct Cuttable {
    /// The one before it.
    Seam seam;
    std::size_t weight = 1;
};

/// The items from `first` up to before `end`.
struct Piece {
    std::size_t first = 0;
    std::size_t end = 0;
    std::size_t weight = 0;
};

/// Cuts at the best seam, and each half again, while a piece is too large. Gives the pieces in order.
std::vector<Piece> cut(std::span<const Cuttable> items, std::size_t leastWeight,
                       const std::function<bool(const Piece&)>& isTooLarge);

} // namespace gs::views
