#include "views/canvas/framing.h"

#include "views/canvas/picking.h"

namespace gs::views {
namespace {

/// The middle of the highest box in the area.
qreal topXOf(const Diagram& diagram, const QRectF& area) {
    const Box* highest = nullptr;
    for (const Box& box : diagram.boxes)
        if (box.frame.intersects(area) && (!highest || box.frame.top() < highest->frame.top()))
            highest = &box;
    return (highest ? highest->frame : area).center().x();
}

BoxId counterpartOf(const Diagram& old, BoxId id, const Diagram& arrived) {
    const Box& box = old.boxes[id];
    return boxOf(arrived, {box.block ? old.outline.blocks[box.block].first : box.node, box.port});
}

QPointF topOf(const Box& box) {
    return {box.frame.center().x(), box.frame.top()};
}

} // namespace

void showBeginning(Camera& camera, const Diagram& diagram) {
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

void followChange(Camera& camera, const Diagram& diagram, const Roles& roles) {
    QRectF marked;
    QRectF involved;
    for (const Box& box : diagram.boxes) {
        if (box.mark != Mark::None)
            marked |= box.frame;
        if (box.isInvolved || roles.contains(box.node))
            involved |= box.frame;
    }
    // A neighbour at the far end of a lane is no part of the picture.
    constexpr qreal nearby = 150;
    const QRectF change = marked.isNull() ? involved : involved & marked.adjusted(-nearby, -nearby, nearby, nearby);
    if (change.isNull() || camera.visible().contains(change))
        return;
    camera.frame(change, topXOf(diagram, marked.isNull() ? change : marked),
                 std::min(camera.zoom(), Camera::leastReadableZoom), std::max(camera.zoom(), 1.0));
}

} // namespace gs::views
