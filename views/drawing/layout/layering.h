#pragma once

#include "views/drawing/layout/ranking.h"

namespace gs::views {

struct Strand;
struct Vertex;
using StrandId = Id<Strand>;
using VertexId = Id<Vertex>;

/// A box, or a thin waypoint at which the links of one tensor pass a row.
struct Vertex {
    BoxId box;
    Row row = 0;
    StrandId strand;
    /// The trunk is the path back from a strand's deepest box through the deepest operands. It is drawn straight.
    bool isOnTrunk = false;
};

/// A part of the graph that only hubs and lanes join to the rest, such as one direction of a bidirectional layer.
/// Each is placed by itself, so that a change in one leaves the others alone.
struct Strand {
    Row top = std::numeric_limits<Row>::max();
    Row bottom = 0;
    std::size_t boxes = 0;
};

/// A diagram in rows, in which every edge goes down by exactly one. A long link is left out, to run in a lane at the
/// side: it is long edges that make `dot` slow.
struct Layering {
    struct Route {
        /// The vertex in the row above the target.
        VertexId last;
        /// For a long link: the box whose lane it shares, which is its source or its target.
        BoxId laneOwner;
    };

    /// The boxes in the ranking's order, then the waypoints.
    Indexed<VertexId, Vertex> vertices;
    Indexed<BoxId, VertexId> vertexOf;
    /// The edges within strands. A waypoint has one upper neighbour.
    Grouped<VertexId, VertexId> uppers;
    Grouped<VertexId, VertexId> lowers;
    Indexed<LinkId, Route> routes;
    Indexed<StrandId, Strand> strands;
    Row rowCount = 0;

    Row rowOf(BoxId box) const { return vertices[vertexOf[box]].row; }
};

Layering layer(const Diagram& diagram, const Ranking& ranking);

} // namespace gs::views
