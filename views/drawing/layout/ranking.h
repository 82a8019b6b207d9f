#pragma once

#include "views/drawing/layout/diagram.h"

namespace gs::views {

/// Counts from the top.
using Row = std::int32_t;

/// A hub has more links than this, in or out.
constexpr std::size_t hubDegree = 8;

inline bool gathers(const Diagram& diagram, BoxId box) {
    return diagram.incoming[box].size() > hubDegree;
}

inline bool scatters(const Diagram& diagram, BoxId box) {
    return diagram.outgoing[box].size() > hubDegree;
}

/// A row for each box, such that links lead down. Folded blocks, and both sides of a step, can form a cycle; one link
/// of that does not.
struct Ranking {
    Indexed<BoxId, Row> rows;
    /// The length of the longest path to each box.
    Indexed<BoxId, Row> depths;
    /// Depth first from the outputs, each box behind its operands. Blocks that repeat come in the same order.
    std::vector<BoxId> order;
};

Ranking rank(const Diagram& diagram);

} // namespace gs::views
