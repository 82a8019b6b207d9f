#pragma once

#include "views/drawing/layout/layering.h"
#include "views/drawing/layout/placer.h"

#include <stop_token>

namespace gs::views {

/// A Breadth is what a row takes up, from left to right.
struct Breadth {
    int left = std::numeric_limits<int>::max();
    int right = std::numeric_limits<int>::min();

    bool isEmpty() const { return left > right; }
    void include(Breadth other) { *this = {std::min(left, other.left), std::max(right, other.right)}; }
};

struct Placement {
    Indexed<VertexId, int> centres;
    /// Each row has one breadth.
    std::vector<Breadth> breadths;
    /// If Graphviz did not place every band, this says why. The other bands stand in their plain order, and do not
    /// overlap either.
    std::optional<Error> trouble;
};

/// `place` cuts each strand into bands, has Graphviz place those, and sets the strands side by side.
Placement place(const Diagram& diagram, const Layering& layering, Placer& placer, const std::stop_token& stop);

} // namespace gs::views
