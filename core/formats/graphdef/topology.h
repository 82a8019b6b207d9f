#pragma once

#include "core/base/indexed.h"
#include "core/formats/format.h"

#include <graphdef.pb.h>

namespace gs::graphdef {

using Position = Id<proto::Node>;

/// An Endpoint is one result of a node of the file. Without a node, it stands for the back edge of a loop.
struct Endpoint {
    Position node;
    std::size_t result = 0;
};

/// A Topology says how the nodes of a file are connected.
struct Topology {
    Indexed<Position, std::vector<Endpoint>> operands;
    /// The order has the nodes that count, each after those that it reads.
    std::vector<Position> order;
    std::vector<Position> outputs;
    Notices notices;
};

/// This throws Failure for a name that is missing or taken twice, and for a cycle.
Topology topologyOf(const proto::Graph& graph);

} // namespace gs::graphdef
