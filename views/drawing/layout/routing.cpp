#include "views/drawing/layout/routing.h"

#include "views/drawing/layout/lanes.h"

#include <algorithm>
#include <cmath>

namespace gs::views {
namespace {

constexpr qreal tallestCurve = 111;
constexpr qreal tightCurve = 23;

enum class End : bool { Exit, Entry };

class Router {
public:
    Router(Diagram& diagram, const Layering& layering, const Placement& placement)
        : _diagram(diagram), _layering(layering), _placement(placement), _exits(diagram.links.size()),
          _entries(diagram.links.size()) {
        _result.gaps.resize(static_cast<std::size_t>(layering.rowCount) + 1);
    }

    Routing run(std::span<const Fence> fences) {
        reserveHeights(fences);
        reserveTracks();
        for (const BoxId box : _diagram.boxes.ids()) {
            spreadEnds(box, End::Exit);
            spreadEnds(box, End::Entry);
        }
        findCrossings();
        placeRows();
        placeScopes(fences);
        makeTracks();
        return std::move(_result);
    }

private:
    /// A Socket is a link's end on a box's edge. Sockets with the same key share one point.
    struct Socket {
        std::size_t key = 0;
        qreal heading = 0;
        LinkId link;
    };

    qreal centreOf(VertexId vertex) const { return _placement.centres[vertex]; }
    qreal centreOf(BoxId box) const { return centreOf(_layering.vertexOf[box]); }
    Gap& gapAfter(BoxId box) { return _result.gaps[gapBelow(_layering.rowOf(box))]; }
    Gap& gapBefore(BoxId box) { return _result.gaps[gapAbove(_layering.rowOf(box))]; }

    void reserveHeights(std::span<const Fence> fences) {
        if (_diagram.isExcerpt)
            for (Gap& gap : _result.gaps)
                gap.curveHeight = tightCurve;
        for (const Fence& fence : fences) {
            int& opened = _result.gaps[gapAbove(fence.first)].openedScopes;
            int& closed = _result.gaps[gapBelow(fence.last)].closedScopes;
            opened = std::max(opened, fence.depthAtTop);
            closed = std::max(closed, fence.depthAtBottom);
        }
    }

    void placeScopes(std::span<const Fence> fences) {
        for (auto fence = fences.rbegin(); fence != fences.rend(); ++fence) {
            const qreal top = _result.gaps[gapAbove(fence->first)].bottom() - metrics::scopeHeader * fence->depthAtTop;
            const qreal bottom = _result.gaps[gapBelow(fence->last)].top + metrics::scopeFooter * fence->depthAtBottom;
            const QRectF frame(QPointF(fence->breadth.left, top), QPointF(fence->breadth.right, bottom + 1));
            _diagram.scopes.push_back({fence->block, frame, fence->label});
        }
    }

    void reserveTracks() {
        const std::vector<Breadth> free = placeLanes(_diagram, _layering, _placement);
        for (const GapId id : _result.gaps.ids()) {
            const Breadth& above = free[std::max<std::size_t>(id.index(), 1) - 1];
            const Breadth& below = free[std::min(id.index(), free.size() - 1)];
            _result.gaps[id].free = {std::max(above.left, below.left), std::min(above.right, below.right)};
        }
        for (const Link& link : _diagram.links)
            if (link.lane)
                for (std::vector<LaneId>* tracks : {&gapAfter(link.from).leaving, &gapBefore(link.to).arriving})
                    if (std::ranges::count(*tracks, link.lane) == 0)
                        tracks->push_back(link.lane);
    }

    /// Where a link is as it leaves its source's gap, or enters its target's.
    qreal headingOf(LinkId id, End end) const {
        const Link& link = _diagram.links[id];
        if (link.lane)
            return _diagram.lanes[link.lane].x;
        VertexId vertex = _layering.routes[id].last;
        if (end == End::Entry)
            return centreOf(vertex);
        if (_layering.vertices[vertex].box)
            return centreOf(link.to);
        while (!_layering.vertices[_layering.uppers[vertex][0]].box)
            vertex = _layering.uppers[vertex][0];
        return centreOf(vertex);
    }

    /// The links of one result leave from one point, and so do those of the box's own lane.
    std::size_t socketKeyOf(LinkId id, BoxId box, End end) const {
        if (_layering.routes[id].laneOwner == box)
            return LinkId().index();
        return end == End::Exit ? _diagram.links[id].result : id.index();
    }

    /// This spreads the ends of the links along the box's edge. A link that can run straight gets the middle.
    void spreadEnds(BoxId box, End end) {
        const std::span<const LinkId> links = (end == End::Exit ? _diagram.outgoing : _diagram.incoming)[box];
        Indexed<LinkId, qreal>& places = end == End::Exit ? _exits : _entries;
        const bool hasOneResult = std::ranges::all_of(links, [&](LinkId id) { return _diagram.links[id].result == 0; });
        if (links.size() == 1 || (end == End::Exit && hasOneResult)) {
            for (const LinkId id : links)
                places[id] = centreOf(box);
            return;
        }
        _sockets.clear();
        for (const LinkId id : links)
            _sockets.push_back({socketKeyOf(id, box, end), headingOf(id, end) - centreOf(box), id});
        std::ranges::sort(_sockets, {},
                          [](const Socket& one) { return std::tuple(one.key, std::abs(one.heading), one.link); });
        for (std::size_t index = 1; index < _sockets.size(); ++index)
            if (_sockets[index].key == _sockets[index - 1].key)
                _sockets[index].heading = _sockets[index - 1].heading;
        std::ranges::sort(_sockets, {}, [](const Socket& one) { return std::pair(one.heading, one.key); });

        qreal last = -1;
        std::optional<qreal> straight;
        for (std::size_t index = 0; index < _sockets.size(); ++index) {
            if (index == 0 || _sockets[index].key != _sockets[index - 1].key)
                ++last;
            places[_sockets[index].link] = last;
            if (!straight && std::abs(_sockets[index].heading) < 2)
                straight = last;
        }
        const qreal middle = straight.value_or(last / 2);
        const qreal pitch =
            std::min(22.0, (_diagram.boxes[box].frame.width() / 2 - 14) / std::max({middle, last - middle, 1.0}));
        for (const LinkId id : links)
            places[id] = centreOf(box) + std::round((places[id] - middle) * pitch);
    }

    void findCrossings() {
        std::vector<Crossing>& crossings = _result.crossings;
        crossings.reserve(_layering.vertices.size() + _diagram.links.size());
        for (const LinkId id : _diagram.links.ids()) {
            const auto first = std::ssize(crossings);
            qreal lowerX = _entries[id];
            for (VertexId upper = _layering.routes[id].last; upper;) {
                const Vertex& vertex = _layering.vertices[upper];
                const qreal upperX = vertex.box ? _exits[id] : centreOf(upper);
                crossings.push_back({id, gapBelow(vertex.row), upperX, lowerX});
                qreal& height = _result.gaps[gapBelow(vertex.row)].curveHeight;
                height = std::clamp(std::round(std::abs(upperX - lowerX) / 5), height, tallestCurve);
                lowerX = upperX;
                upper = vertex.box ? VertexId() : _layering.uppers[upper][0];
            }
            std::reverse(crossings.begin() + first, crossings.end());
        }
    }

    void placeRows() {
        Indexed<GapId, qreal> heightsBelow(_result.gaps.size());
        for (const BoxId box : _diagram.boxes.ids()) {
            qreal& height = heightsBelow[gapAbove(_layering.rowOf(box))];
            height = std::max(height, _diagram.boxes[box].frame.height());
        }
        qreal y = -_result.gaps.front().bottom();
        for (const GapId id : _result.gaps.ids()) {
            _result.gaps[id].top = y;
            y = _result.gaps[id].bottom() + heightsBelow[id];
        }
        for (const BoxId box : _diagram.boxes.ids()) {
            QRectF& frame = _diagram.boxes[box].frame;
            frame.moveTo(centreOf(box) - frame.width() / 2, gapBefore(box).bottom());
        }
    }

    void makeTracks() {
        auto crossing = _result.crossings.begin();
        std::vector<QPointF> points;
        for (const LinkId id : _diagram.links.ids()) {
            Link& link = _diagram.links[id];
            points = {{_exits[id], _diagram.boxes[link.from].frame.bottom()}};
            if (link.lane) {
                const qreal x = _diagram.lanes[link.lane].x;
                const qreal leaves = gapAfter(link.from).leavingY(link.lane);
                const qreal arrives = gapBefore(link.to).arrivingY(link.lane);
                points.insert(points.end(), {{_exits[id], leaves}, {x, leaves}, {x, arrives}, {_entries[id], arrives}});
            }
            for (; crossing != _result.crossings.end() && crossing->link == id; ++crossing)
                if (const Gap& gap = _result.gaps[crossing->gap]; crossing->upperX != crossing->lowerX)
                    points.insert(points.end(),
                                  {{crossing->upperX, gap.curveTop()}, {crossing->lowerX, gap.curveBottom()}});
            points.emplace_back(_entries[id], _diagram.boxes[link.to].frame.top());
            link.track.points = points;
        }
    }

    Diagram& _diagram;
    const Layering& _layering;
    const Placement& _placement;
    /// For each link, the x at which it leaves its source and enters its target.
    Indexed<LinkId, qreal> _exits;
    Indexed<LinkId, qreal> _entries;
    std::vector<Socket> _sockets;
    Routing _result;
};

} // namespace

Routing route(Diagram& diagram, const Layering& layering, const Placement& placement, std::span<const Fence> fences) {
    return Router(diagram, layering, placement).run(fences);
}

} // namespace gs::views
