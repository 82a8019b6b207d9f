#pragma once

#include "views/drawing/layout/diagram.h"

namespace gs::views {

/// Rows count from the top.
using Row = std::int32_t;

/// A hub has more links than this, in or out.
constexpr std::size_t hubDegree = 8;

inline bool gathers(const Diagram& diagram, BoxId box) {
    return diagram.incoming[box].size() > hubDegree;
}

inline bool scatters(const Diagram& diagram, BoxId box) {
    return diagram.outgoing[box].size() > hubDegree;
}

/// A Ranking gives each box a row, such that links lead down. Folded blocks, and both sides of a step, can form a
/// cycle; one link of such a cycle does not lead down.
struct Ranking {
    Indexed<BoxId, Row> rows;
    /// A box's depth is the length of the longest path to it.
    Indexed<BoxId, Row> depths;
    /// The order is depth first from the outputs, with each box after its operands. Blocks that repeat come in the same
    /// order.
    std::vector<BoxId> order;
};

Ranking rank(const Diagram& diagram);

} // namespace gs::views
