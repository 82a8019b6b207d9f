#pragma once

#include "views/layout/diagram.h"

namespace gs::views {

/// A diagram in rows, in which every edge goes down by exactly one. A link that skips rows passes each through a thin
/// waypoint. A long one is left out, to run in a lane at the side: it is long edges that make `dot` slow.
struct Layering {
    /// The boxes first, under their own indices, then the waypoints.
    struct Vertex {
        std::size_t row = 0;
        qreal width = 0;
    };
    struct Edge {
        std::size_t from = 0;
        std::size_t to = 0;
        /// How much it matters that the edge is straight.
        int weight = 1;
    };
    struct Route {
        std::vector<std::size_t> waypoints;
        /// For a long link: the box whose lane it shares, which is its source or its target.
        std::optional<std::size_t> laneOwner;
    };

    std::vector<Vertex> vertices;
    std::vector<Edge> edges;
    /// One for each link.
    std::vector<Route> routes;
    std::size_t rowCount = 0;
};

Layering layer(const Diagram& diagram);

} // namespace gs::views
