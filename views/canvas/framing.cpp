#include "views/canvas/framing.h"

#include "views/canvas/picking.h"

namespace gs::views {
namespace {

/// The middle of the highest box in the area.
qreal topXOf(const Diagram& diagram, const QRectF& area) {
    const Box* highest = nullptr;
    for (const Box& box : diagram.boxes)
        if (box.after && box.frame.intersects(area) && (!highest || box.frame.top() < highest->frame.top()))
            highest = &box;
    return (highest ? highest->frame : area).center().x();
}

BoxId counterpartOf(const Diagram& old, BoxId id, const Diagram& arrived) {
    const Box& box = old.boxes[id];
    return boxOf(arrived, {box.block ? old.outline.blocks[box.block].first : box.node, box.port});
}

/// With its neighbours above and below, apart from those at the far end of a lane.
QRectF changeIn(const Diagram& diagram, const Roles& roles, std::optional<Side> side) {
    QRectF marked;
    QRectF involved;
    for (const Box& box : diagram.boxes) {
        if (box.mark != Mark::None && box.cardOn(side))
            marked |= box.frame;
        if ((box.isInvolved || roles.contains(box.node)) && box.cardOn(side))
            involved |= box.frame;
    }
    return marked.isNull() ? involved : involved & marked.adjusted(-20, -150, 20, 150);
}

QPointF topOf(const Box& box) {
    return {box.frame.center().x(), box.frame.top()};
}

} // namespace

void showBeginning(Camera& camera, const Diagram& diagram) {
    camera.resetZoom();
    camera.frame(diagram.bounds, topXOf(diagram, diagram.bounds), 0.75, 1);
}

void holdStill(Camera& camera, const Diagram& old, BoxId anchor, const Diagram& arrived) {
    const auto stays = [&](BoxId id) { return static_cast<bool>(counterpartOf(old, id, arrived)); };
    if (!anchor || !stays(anchor) || !camera.visible().intersects(old.boxes[anchor].frame))
        anchor = boxNearest(old, camera.centre(), stays);
    if (!anchor)
        return showBeginning(camera, arrived);
    const QPointF shift = topOf(arrived.boxes[counterpartOf(old, anchor, arrived)]) - topOf(old.boxes[anchor]);
    camera.moveTo(camera.centre() + shift, camera.zoom());
}

void followChange(Camera& camera, const Diagram& diagram, const Roles& roles, bool isSplit) {
    QRectF change = changeIn(diagram, roles, {});
    if (change.isNull())
        return;
    // With room for the tags, which stand to the left of the cards.
    constexpr qreal tagWidth = 110;
    const QRectF tagged = change.adjusted(-tagWidth, 0, 0, 0);
    const qreal leastZoom = std::min(camera.chosenZoom(), Camera::leastReadableZoom);
    const qreal bestZoom = std::clamp(camera.zoomToFit(change), leastZoom, camera.chosenZoom());
    if (camera.visible().contains(camera.zoomToFit({0, 0, tagged.width(), 1}) >= bestZoom ? tagged : change) &&
        camera.zoom() > 0.9 * bestZoom)
        return;
    if (isSplit && camera.zoomToFit({0, 0, change.width(), 1}) < bestZoom) {
        const QRectF before = changeIn(diagram, roles, Side::Before);
        const QRectF after = changeIn(diagram, roles, Side::After);
        camera.setParallax(before.center().x() - after.center().x());
        change = after | before.translated(-camera.parallax(), 0);
    }
    const qreal spare = (camera.zoomToFit({0, 0, change.width(), 1}) / bestZoom - 1) * change.width();
    change.adjust(camera.parallax() == 0 ? -std::clamp<qreal>(spare, 0, tagWidth) : 0, 0, 0, 0);
    camera.frame(change, topXOf(diagram, change), leastZoom, camera.chosenZoom());
}

} // namespace gs::views
