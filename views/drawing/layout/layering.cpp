#include "views/drawing/layout/layering.h"

#include "views/drawing/layout/partition.h"

#include <algorithm>

namespace gs::views {
namespace {

constexpr Row longestShortLink = 40;
/// The many links of a hub would make a fan, so they are bundled much sooner.
constexpr Row longestLinkOfHub = 4;
constexpr int mostWaypointsInRow = 24;
constexpr std::size_t smallestStrand = 100;

class LayeringBuilder {
public:
    LayeringBuilder(const Diagram& diagram, const Ranking& ranking)
        : _diagram(diagram), _ranking(ranking), _hasLane(diagram.boxes.size()) {
        _result.routes.resize(diagram.links.size());
        _result.vertexOf.resize(diagram.boxes.size());
        _result.rowCount = std::ranges::max(ranking.rows) + 1;
    }

    Layering run() {
        chooseLanes();
        relieveCrowdedRows();
        makeVertices(findStrands());
        markTrunks();
        return std::move(_result);
    }

private:
    using Tensor = std::pair<BoxId, std::uint32_t>;
    struct TensorHash {
        std::size_t operator()(const Tensor& tensor) const { return tensor.first.index() * 1021 + tensor.second; }
    };

    Row spanOf(const Link& link) const { return _ranking.rows[link.to] - _ranking.rows[link.from]; }
    BoxId laneOwnerFor(const Link& link) const { return gathers(_diagram, link.to) ? link.to : link.from; }

    /// If one of a hub's links is long, all that skip a row join its lane.
    void chooseLanes() {
        for (const Link& link : _diagram.links) {
            const bool isAtHub = gathers(_diagram, link.to) || scatters(_diagram, link.from);
            if (spanOf(link) <= (isAtHub ? longestLinkOfHub : longestShortLink))
                continue;
            const BoxId owner = laneOwnerFor(link);
            if (owner == link.to)
                _hasLane[owner].in = true;
            else
                _hasLane[owner].out = scatters(_diagram, owner);
        }
        for (const LinkId id : _diagram.links.ids())
            if (const Link& link = _diagram.links[id];
                spanOf(link) != 1 && (spanOf(link) < 1 || spanOf(link) > longestShortLink || isAtLane(link)))
                _result.routes[id].laneOwner =
                    _hasLane[link.from].out && !_hasLane[link.to].in ? link.from : laneOwnerFor(link);
    }

    bool isAtLane(const Link& link) const { return _hasLane[link.from].out || _hasLane[link.to].in; }

    /// The shortest links get waypoints first, and those that find a row full go to a lane.
    void relieveCrowdedRows() {
        std::vector<std::pair<Row, LinkId>> skipping;
        for (const LinkId id : _diagram.links.ids())
            if (!_result.routes[id].laneOwner && spanOf(_diagram.links[id]) > 1)
                skipping.emplace_back(spanOf(_diagram.links[id]), id);
        std::ranges::sort(skipping);
        std::vector<int> waypoints(static_cast<std::size_t>(_result.rowCount));
        std::unordered_map<Tensor, Row, TensorHash> reached;
        for (const auto& [span, id] : skipping) {
            const Link& link = _diagram.links[id];
            Row& firstNew = reached.try_emplace({link.from, link.result}, _ranking.rows[link.from] + 1).first->second;
            const std::span passed(waypoints.begin() + firstNew, waypoints.begin() + _ranking.rows[link.to]);
            if (std::ranges::count(passed, mostWaypointsInRow) > 0) {
                _result.routes[id].laneOwner = laneOwnerFor(link);
                continue;
            }
            for (int& count : passed)
                ++count;
            firstNew = _ranking.rows[link.to];
        }
    }

    Indexed<BoxId, StrandId> findStrands() {
        Partition<BoxId> parts(_diagram.boxes.size());
        for (const bool isAtHub : {false, true})
            for (const LinkId id : _diagram.links.ids())
                if (const Link& link = _diagram.links[id];
                    !_result.routes[id].laneOwner && isAtLane(link) == isAtHub &&
                    (!isAtHub || std::min(parts.sizeOf(link.from), parts.sizeOf(link.to)) < smallestStrand))
                    parts.join(link.from, link.to);
        Indexed<BoxId, StrandId> strands;
        for (const BoxId box : _diagram.boxes.ids()) {
            const BoxId leader = parts.leaderOf(box);
            strands.add(leader == box ? _result.strands.add({}) : strands[leader]);
            Strand& strand = _result.strands[strands[box]];
            strand = {std::min(strand.top, _ranking.rows[box]), std::max(strand.bottom, _ranking.rows[box]),
                      strand.boxes + 1};
        }
        return strands;
    }

    using Edges = std::vector<std::pair<VertexId, VertexId>>;

    /// This lengthens a tensor's chain of waypoints as far as the link needs, and returns the link's last waypoint.
    VertexId extendChain(std::vector<VertexId>& chain, const Link& link, StrandId strand, Edges& edges) {
        const auto rowsPassed = static_cast<std::size_t>(spanOf(link) - 1);
        while (chain.size() < rowsPassed) {
            const VertexId upper = chain.empty() ? _result.vertexOf[link.from] : chain.back();
            chain.push_back(_result.vertices.add({{}, _result.vertices[upper].row + 1, strand}));
            edges.emplace_back(upper, chain.back());
        }
        return chain[rowsPassed - 1];
    }

    void makeVertices(const Indexed<BoxId, StrandId>& strands) {
        Edges edges;
        // The links that carry one tensor share their waypoints.
        std::unordered_map<Tensor, std::vector<VertexId>, TensorHash> chains;
        for (const BoxId box : _ranking.order)
            _result.vertexOf[box] = _result.vertices.add({box, _ranking.rows[box], strands[box]});
        for (const BoxId box : _ranking.order) {
            for (const LinkId id : _diagram.incoming[box]) {
                const Link& link = _diagram.links[id];
                if (_result.routes[id].laneOwner)
                    continue;
                VertexId last = _result.vertexOf[link.from];
                if (spanOf(link) > 1)
                    last = extendChain(chains[{link.from, link.result}], link, strands[box], edges);
                _result.routes[id].last = last;
                if (strands[link.from] == strands[box])
                    edges.emplace_back(last, _result.vertexOf[box]);
            }
        }
        _result.uppers = {_result.vertices.size(), [&](auto add) {
                              for (const auto& [upper, lower] : edges)
                                  add(lower, upper);
                          }};
        _result.lowers = {_result.vertices.size(), [&](auto add) {
                              for (const auto& [upper, lower] : edges)
                                  add(upper, lower);
                          }};
    }

    void markTrunks() {
        const auto isDeeper = [&](BoxId one, BoxId other) {
            return !other || _ranking.depths[one] > _ranking.depths[other];
        };
        const auto strandOf = [&](BoxId box) { return _result.vertices[_result.vertexOf[box]].strand; };
        Indexed<StrandId, BoxId> deepest(_result.strands.size());
        for (const BoxId box : _ranking.order)
            if (isDeeper(box, deepest[strandOf(box)]))
                deepest[strandOf(box)] = box;
        for (BoxId box : deepest) {
            while (box) {
                _result.vertices[_result.vertexOf[box]].isOnTrunk = true;
                BoxId source;
                VertexId passed;
                for (const LinkId id : _diagram.incoming[box]) {
                    const BoxId from = _diagram.links[id].from;
                    if (_result.routes[id].last && strandOf(from) == strandOf(box) && isDeeper(from, source)) {
                        source = from;
                        passed = _result.routes[id].last;
                    }
                }
                for (; passed && !_result.vertices[passed].box; passed = _result.uppers[passed][0])
                    _result.vertices[passed].isOnTrunk = true;
                box = source;
            }
        }
    }

    struct HubLanes {
        bool in = false;
        bool out = false;
    };

    const Diagram& _diagram;
    const Ranking& _ranking;
    Indexed<BoxId, HubLanes> _hasLane;
    Layering _result;
};

} // namespace

Layering layer(const Diagram& diagram, const Ranking& ranking) {
    return LayeringBuilder(diagram, ranking).run();
}

} // namespace gs::views
