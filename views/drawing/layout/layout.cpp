#include "views/drawing/layout/layout.h"

#include "views/drawing/layout/labelling.h"
#include "views/drawing/layout/metrics.h"
#include "views/drawing/words.h"

#include <algorithm>

namespace gs::views {
namespace {

/// A ghost is a box that exists only on the other side of the step. The result is true if the straight way down from
/// the link's source meets a ghost, and no other box.
bool passesOnlyGhosts(const Diagram& diagram, const Layering& layering, const Grouped<GapId, BoxId>& boxesBelow,
                      const Link& link, Side side) {
    const qreal x = diagram.boxes[link.from].frame.center().x();
    bool passesGhost = false;
    for (Row row = layering.rowOf(link.from) + 1; row < layering.rowOf(link.to); ++row) {
        for (const BoxId id : boxesBelow[gapAbove(row)]) {
            const Box& box = diagram.boxes[id];
            const bool isInTheWay = box.frame.left() < x + 4 && box.frame.right() > x - 4;
            if (isInTheWay && box.cardOn(side))
                return false;
            passesGhost |= isInTheWay;
        }
    }
    return passesGhost;
}

void findShortcuts(Diagram& diagram, const Layering& layering) {
    const Grouped<GapId, BoxId> boxesBelow(static_cast<std::size_t>(layering.rowCount), [&](auto add) {
        for (const BoxId box : diagram.boxes.ids())
            add(gapAbove(layering.rowOf(box)), box);
    });
    for (Link& link : diagram.links) {
        const QRectF& source = diagram.boxes[link.from].frame;
        const QRectF& target = diagram.boxes[link.to].frame;
        const qreal x = source.center().x();
        if (link.mark == Mark::None || link.lane || target.center().x() != x)
            continue;
        const Side side = link.mark == Mark::Removed ? Side::Before : Side::After;
        const auto isAlike = [&](LinkId id) {
            const Link& other = diagram.links[id];
            return &other != &link && other.isOn(side) && other.track.points.back().x() == x;
        };
        if (!passesOnlyGhosts(diagram, layering, boxesBelow, link, side) ||
            std::ranges::any_of(diagram.incoming[link.to], isAlike))
            continue;
        const QPointF label(x + 7, target.top() - metrics::labelHeight - 19);
        link.shortcut = share(Track{{{x, source.bottom()}, {x, target.top()}},
                                    {label, QSizeF(diagram.labels[link.label].width, metrics::labelHeight)}});
    }
}

void findBounds(Diagram& diagram) {
    for (const Box& box : diagram.boxes)
        diagram.bounds |= box.frame;
    for (const ScopeBox& scope : diagram.scopes)
        diagram.bounds |= scope.frame;
    for (Link& link : diagram.links) {
        const auto [left, right] = std::ranges::minmax(link.track.points, {}, &QPointF::x);
        const auto [top, bottom] = std::ranges::minmax(link.track.points, {}, &QPointF::y);
        link.bounds =
            QRectF(QPointF(left.x() - 5, top.y()), QPointF(right.x() + 5, bottom.y())) | link.track.labelFrame;
        if (link.shortcut)
            link.bounds |= link.shortcut->labelFrame | QRectF(link.shortcut->points[0] - QPointF(5, 0), QSizeF(10, 1));
        diagram.bounds |= link.bounds;
    }
}

} // namespace

void layOut(Diagram& diagram, Placer& placer, const std::stop_token& stop) {
    if (diagram.boxes.empty())
        return;
    const Layering layering = layer(diagram, rank(diagram));
    Placement placement = place(diagram, layering, placer, stop);
    if (stop.stop_requested())
        return;
    if (placement.trouble)
        diagram.trouble = qt(placement.trouble->message);
    const std::vector<Fence> fences = placeFences(diagram, layering, placement);
    placeLabels(diagram, layering, route(diagram, layering, placement, fences));
    if (diagram.hasBothSides)
        findShortcuts(diagram, layering);

    findBounds(diagram);
}

} // namespace gs::views
