#pragma once

#include "views/drawing/layout/ranking.h"

namespace gs::views {

struct Strand;
struct Vertex;
using StrandId = Id<Strand>;
using VertexId = Id<Vertex>;

/// A Vertex is a box, or a thin waypoint at which the links of one tensor pass a row.
struct Vertex {
    BoxId box;
    Row row = 0;
    StrandId strand;
    /// The trunk is the path back from a strand's deepest box through the deepest operands. It is drawn straight.
    bool isOnTrunk = false;
};

/// A Strand is a part of the graph that only hubs and lanes join to the rest, such as one direction of a bidirectional
/// layer. Each is placed by itself, so that a change in one leaves the others alone.
struct Strand {
    Row top = std::numeric_limits<Row>::max();
    Row bottom = 0;
    std::size_t boxes = 0;
};

/// A Layering is a diagram in rows, in which every edge goes down by exactly one. Long links are left out and run in
/// lanes at the side, because long edges make `dot` slow.
struct Layering {
    struct Route {
        /// This vertex is in the row above the target.
        VertexId last;
        /// A long link shares the lane of this box, which is its source or its target.
        BoxId laneOwner;
    };

    /// The boxes come first, in the ranking's order, and the waypoints follow.
    Indexed<VertexId, Vertex> vertices;
    Indexed<BoxId, VertexId> vertexOf;
    /// These are the edges within strands. A waypoint has one upper neighbour.
    Grouped<VertexId, VertexId> uppers;
    Grouped<VertexId, VertexId> lowers;
    Indexed<LinkId, Route> routes;
    Indexed<StrandId, Strand> strands;
    Row rowCount = 0;

    Row rowOf(BoxId box) const { return vertices[vertexOf[box]].row; }
};

Layering layer(const Diagram& diagram, const Ranking& ranking);

} // namespace gs::views
