#include "views/canvas/framing.h"

#include "views/canvas/picking.h"
#include "views/drawing/layout/metrics.h"

namespace gs::views {
namespace {

/// The result is the middle of the highest box in the area.
qreal topXOf(const Diagram& diagram, const QRectF& area) {
    const Box* highest = nullptr;
    for (const Box& box : diagram.boxes)
        if (box.frame.intersects(area) && (!highest || box.frame.top() < highest->frame.top()))
            highest = &box;
    return (highest ? highest->frame : area).center().x();
}

QPointF topOf(const Box& box) {
    return {box.frame.center().x(), box.frame.top()};
}

/// The result is how far the picture has moved under the camera. It is empty if the two have no box in common.
std::optional<QPointF> driftOf(const Camera& camera, Side side, const Diagram& old, BoxId anchor,
                               const Diagram& arrived) {
    const auto counterpartOf = [&](BoxId id) {
        const Box& box = old.boxes[id];
        const BoxId found = boxOf(arrived, {box.block ? old.outline.blocks[box.block].first : box.node, box.port});
        return found ? found : arrived.boxOfNode.valueAt(box.replaced);
    };
    const auto stays = [&](BoxId id) { return static_cast<bool>(counterpartOf(id)); };
    if (!anchor || !stays(anchor) || !camera.visible(side).intersects(old.boxes[anchor].frame))
        anchor = boxNearest(old, camera.centre(side), stays);
    if (!anchor)
        return std::nullopt;
    return topOf(arrived.boxes[counterpartOf(anchor)]) - topOf(old.boxes[anchor]);
}

/// A Motif is what the camera is to show of one diagram.
class Motif {
public:
    Motif(const Diagram& diagram, const Roles& roles) : _diagram(diagram), _core(frameOfChange(diagram, {})) {
        QRectF involved;
        for (const Box& box : diagram.boxes)
            if (box.isInvolved || roles.contains(box.node))
                involved |= box.frame;
        if (_core.isNull())
            _core = involved;
        // The neighbours above and below count, apart from those at the far end of a lane.
        _withNeighbours = involved & _core.adjusted(-20, -150, 20, 150);
        if (_core.isNull())
            _core = _withNeighbours = diagram.bounds;
    }

    /// Neighbours are worth zooming out for only while all text can be read, and the change itself while titles can.
    qreal zoomIn(const Camera& camera) const {
        const qreal readable = std::min(camera.chosenZoom(), metrics::leastReadableZoom);
        const qreal wholeCore = camera.zoomToFit(_core);
        if (wholeCore < readable)
            return wholeCore >= metrics::leastZoomForTitles ? wholeCore : readable;
        constexpr qreal comfortable = 0.75;
        const qreal wholeExcerpt = _diagram.isExcerpt ? camera.zoomToFit(_diagram.bounds) : 0;
        const qreal wanted = wholeExcerpt >= comfortable ? wholeExcerpt : camera.zoomToFit(_withNeighbours);
        return std::clamp(wanted, readable, camera.chosenZoom());
    }

    /// The result is the widest view that fits. Tags stand to the left of the cards.
    QRectF areaAt(const Camera& camera, qreal zoom) const {
        constexpr qreal tagWidth = 110;
        const QRectF whole = _diagram.isExcerpt ? _diagram.bounds : _withNeighbours;
        for (const QRectF& area :
             {whole.adjusted(-tagWidth, 0, 0, 0), whole, _withNeighbours, _core.adjusted(0, -28, 0, 0)})
            if (camera.zoomToFit(area) >= zoom)
                return area;
        return _core;
    }

    QPointF centreAt(const Camera& camera, qreal zoom) const {
        const QRectF area = areaAt(camera, zoom);
        return camera.centreFor(area, topXOf(_diagram, area), zoom);
    }

private:
    const Diagram& _diagram;
    QRectF _core;
    QRectF _withNeighbours;
};

} // namespace

void showBeginning(Camera& camera, const Panes& panes) {
    camera.resetZoom();
    const qreal zoom = std::clamp(camera.zoomToFit(panes.after->bounds), 0.75, 1.0);
    const auto topOfAll = [&](const Diagram& diagram) {
        return camera.centreFor(diagram.bounds, topXOf(diagram, diagram.bounds), zoom);
    };
    camera.moveApart(topOfAll(*panes.before), topOfAll(*panes.after), zoom);
}

void holdStill(Camera& camera, const Panes& old, BoxId anchor, const Panes& arrived) {
    const std::optional<QPointF> drift = driftOf(camera, Side::After, *old.after, anchor, *arrived.after);
    if (!drift)
        return showBeginning(camera, arrived);
    const QPointF after = camera.centre() + *drift;
    QPointF before = after;
    if (arrived.areApart())
        before = camera.centre(Side::Before) +
                 driftOf(camera, Side::Before, *old.before, {}, *arrived.before).value_or(QPointF());
    camera.moveApart(before, after, camera.zoom());
}

void followChange(Camera& camera, const Panes& panes, const Roles& roles) {
    const auto isInvolved = [&](const Box& box) { return box.isInvolved || roles.contains(box.node); };
    if (!panes.areApart() && std::ranges::none_of(panes.after->boxes, isInvolved))
        return;
    const Motif after(*panes.after, roles);
    if (panes.areApart()) {
        const Motif before(*panes.before, roles);
        const qreal zoom = std::min(before.zoomIn(camera), after.zoomIn(camera));
        return camera.moveApart(before.centreAt(camera, zoom), after.centreAt(camera, zoom), zoom);
    }
    const qreal zoom = after.zoomIn(camera);
    const bool isInView = camera.clearView().contains(after.areaAt(camera, zoom)) && camera.zoom() > 0.9 * zoom;
    if (!isInView)
        camera.moveTo(after.centreAt(camera, zoom), zoom);
}

void showBlock(Camera& camera, const Diagram& diagram, BlockId block, Side side) {
    QRectF area;
    for (const BoxId id : diagram.boxes.ids())
        if (diagram.outline.contains(block, diagram.blockAround(id)))
            area |= diagram.boxes[id].frame;
    if (area.isNull() || camera.clearView(side).contains(area))
        return;
    area.adjust(0, -metrics::scopeHeader, 0, 0);
    const qreal whole = camera.zoomToFit(area);
    const qreal zoom =
        std::min(camera.zoom(), whole >= metrics::leastZoomForTitles ? whole : metrics::leastReadableZoom);
    if (zoom == camera.zoom() && whole >= zoom)
        return camera.bringIntoView(area, side);
    camera.moveTo(camera.centre() + camera.centreFor(area, topXOf(diagram, area), zoom) - camera.centre(side), zoom);
}

void showAlone(Camera& camera, const Diagram& diagram, const std::set<BoxId>& boxes, Side side) {
    QRectF area;
    for (const BoxId id : boxes)
        area |= diagram.boxes[id].frame;
    const auto isInView = [&](BoxId id) { return camera.clearView(side).contains(diagram.boxes[id].frame); };
    const bool fits = camera.zoomToFit(area) >= camera.zoom();
    if (fits ? !std::ranges::all_of(boxes, isInView) : std::ranges::none_of(boxes, isInView))
        camera.moveAlone(side, camera.centreFor(area, topXOf(diagram, area), camera.zoom()));
}

} // namespace gs::views
