#include "views/canvas/picking.h"

#include "views/drawing/picture/close_up.h"

namespace gs::views {
namespace {

bool passes(const Track& track, const QRectF& spot) {
    QPainterPathStroker stroker;
    stroker.setWidth(spot.width());
    for (std::size_t index = 1; index < track.points.size(); ++index) {
        const auto piece = std::span(track.points).subspan(index - 1, 2);
        if (QRectF(piece[0], piece[1]).normalized().adjusted(-1, -1, 1, 1).intersects(spot) &&
            stroker.createStroke(pathThrough(piece)).contains(spot.center()))
            return true;
    }
    return track.labelFrame.contains(spot.center());
}

} // namespace

BoxId boxAt(const Diagram& diagram, QPointF point, std::optional<Side> side) {
    for (const BoxId id : diagram.boxes.ids())
        if (diagram.boxes[id].frame.contains(point) && diagram.boxes[id].cardOn(side))
            return id;
    return {};
}

LinkId linkAt(const Diagram& diagram, QPointF point, qreal reach, std::optional<Side> side) {
    const QRectF spot(point - QPointF(reach, reach), QSizeF(reach, reach) * 2);
    for (const LinkId id : diagram.links.ids())
        if (const Link& link = diagram.links[id];
            link.bounds.intersects(spot) && link.isOn(side) && passes(link.trackOn(side), spot))
            return id;
    return {};
}

BoxId boxNearest(const Diagram& diagram, QPointF point, const std::function<bool(BoxId)>& isEligible) {
    BoxId nearest;
    qreal least = std::numeric_limits<qreal>::max();
    for (const BoxId id : diagram.boxes.ids())
        if (const qreal distance = (diagram.boxes[id].frame.center() - point).manhattanLength();
            distance < least && isEligible(id))
            std::tie(nearest, least) = std::pair(id, distance);
    return nearest;
}

Selection selectionOf(const Diagram& diagram, BoxId id, std::optional<Side> side) {
    if (!id)
        return {};
    const Box& box = diagram.boxes[id];
    if (box.block)
        return {.side = box.after ? Side::After : Side::Before, .block = diagram.outline.blocks[box.block].key};
    // A node that the step left alone is the same on both sides, and the rules can be asked about it.
    const bool isOfBefore = !box.after || (side == Side::Before && box.mark != Mark::None);
    return {box.nodeOn(side), box.port, isOfBefore ? Side::Before : Side::After};
}

BoxId boxOf(const Diagram& diagram, const Selection& selection) {
    if (!selection.block)
        return selection.node ? diagram.boxOfNode.valueAt(selection.node) : diagram.boxOfPort(selection.tensor);
    const BlockId block = diagram.outline.find(selection.block);
    return block ? diagram.boxOfNode[diagram.outline.blocks[block].first] : BoxId();
}

BlockId scopeLabelAt(const Diagram& diagram, QPointF point) {
    constexpr qreal besideWords = 24;
    for (const ScopeBox& scope : diagram.scopes)
        if (scope.frame.contains(point) && point.y() < scope.frame.top() + metrics::scopeHeader &&
            point.x() < scope.frame.left() + besideWords + metrics::widthOf(scope.label, metrics::Type::Label))
            return scope.block;
    return {};
}

} // namespace gs::views
