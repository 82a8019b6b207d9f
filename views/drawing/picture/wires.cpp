#include "views/drawing/picture/wires.h"

#include "views/drawing/layout/metrics.h"

#include <set>

namespace gs::views {
namespace {

class LaneWires {
public:
    LaneWires(const Scene& scene, const std::function<void(const Wire&)>& draw) : _scene(scene), _draw(draw) {}

    void add(const Link& link, Wire wire) {
        const std::vector<QPointF>& points = link.track.points;
        const QPointF bend(0, (points[3].y() > points[2].y() ? 2 : -2) * metrics::cornerRadius);
        const Look look{link.lane, wire.mark, wire.isLit};
        addEnd(look, wire, {points[0], points[1], points[2], points[2] + bend}, false);
        addEnd(look, wire, {points[3] - bend, points[3], points[4], points[5]}, true);
        const std::pair<qreal, qreal> run = std::minmax({points[2].y() + bend.y(), points[3].y() - bend.y()});
        auto& [top, bottom] = _runs.try_emplace(look, run).first->second;
        top = std::min(top, run.first);
        bottom = std::max(bottom, run.second);
    }

    void drawLanes() const {
        for (const auto& [look, run] : _runs) {
            const auto& [id, mark, isLit] = look;
            const Lane& lane = _scene.diagram.lanes[id];
            const std::array points{QPointF(lane.x, std::max(run.first, _scene.visible.top())),
                                    QPointF(lane.x, std::min(run.second, _scene.visible.bottom()))};
            if (points[0].y() < points[1].y())
                _draw({points, mark, isLit, false, lane.isCable});
        }
    }

private:
    using Look = std::tuple<LaneId, Mark, bool>;

    void addEnd(const Look& look, Wire wire, const std::array<QPointF, 4>& points, bool isEntry) {
        const QPointF atBox = isEntry ? points[3] : points[0];
        constexpr qreal farthestTrack = 200;
        if (atBox.y() < _scene.visible.top() - farthestTrack || atBox.y() > _scene.visible.bottom() + farthestTrack)
            return;
        const bool isNew = _ends.emplace(atBox.y(), atBox.x(), look).second;
        if (!isNew)
            return;
        wire.points = points;
        wire.hasHead = isEntry;
        _draw(wire);
    }

    const Scene& _scene;
    const std::function<void(const Wire&)>& _draw;
    std::set<std::tuple<qreal, qreal, Look>> _ends;
    std::map<Look, std::pair<qreal, qreal>> _runs;
};

} // namespace

void forEachWire(const Scene& scene, const std::function<void(const Wire&)>& draw) {
    const auto drawAll = [&](const std::vector<LinkId>& links) {
        LaneWires lanes(scene, draw);
        for (const LinkId id : links) {
            const Link& link = scene.diagram.links[id];
            const Wire wire{link.trackOn(scene.side).points, link.mark, scene.emphasis.isLinkLit.valueAt(id), true};
            if (link.lane)
                lanes.add(link, wire);
            else
                draw(wire);
        }
        lanes.drawLanes();
    };
    std::vector<LinkId> plain;
    std::vector<LinkId> prominent;
    for (const LinkId id : scene.diagram.links.ids()) {
        const Link& link = scene.diagram.links[id];
        if (!scene.shows(link.bounds) || !link.isOn(scene.side))
            continue;
        if (link.mark != Mark::None || scene.emphasis.isLinkLit.valueAt(id))
            prominent.push_back(id);
        else
            plain.push_back(id);
    }
    drawAll(plain);
    drawAll(prominent);
}

} // namespace gs::views
