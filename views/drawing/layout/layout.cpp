#include "views/drawing/layout/layout.h"

#include "views/drawing/layout/labelling.h"
#include "views/drawing/layout/metrics.h"
#include "views/drawing/words.h"

#include <algorithm>

namespace gs::views {
namespace {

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
        bool isBlocked = false;
        bool passesGhost = false;
        for (Row row = layering.rowOf(link.from) + 1; row < layering.rowOf(link.to); ++row)
            for (const BoxId id : boxesBelow[gapAbove(row)])
                if (const Box& box = diagram.boxes[id]; box.frame.left() < x + 4 && box.frame.right() > x - 4)
                    (box.cardOn(side) ? isBlocked : passesGhost) = true;
        if (isBlocked || !passesGhost || std::ranges::any_of(diagram.incoming[link.to], isAlike))
            continue;
        const QPointF label(x + 7, target.top() - metrics::labelHeight - 19);
        link.shortcut = share(Track{{{x, source.bottom()}, {x, target.top()}},
                                    {label, QSizeF(diagram.labels[link.label].width, metrics::labelHeight)}});
    }
}

void findStretches(Diagram& diagram, const Layering& layering) {
    struct Reach {
        Row first = std::numeric_limits<Row>::max();
        Row last = 0;
        qreal top = std::numeric_limits<qreal>::max();
        qreal bottom = 0;
        std::size_t boxes = 0;
    };
    const Outline& outline = diagram.outline;
    Indexed<BlockId, Reach> reaches(outline.blocks.size());
    std::vector<std::size_t> boxesAbove(static_cast<std::size_t>(layering.rowCount) + 1);
    for (const BoxId id : diagram.boxes.ids()) {
        const Box& box = diagram.boxes[id];
        const Row row = layering.rowOf(id);
        ++boxesAbove[static_cast<std::size_t>(row) + 1];
        for (BlockId block = box.block ? outline.blocks[box.block].parent : outline.blockOf.valueAt(box.node); block;
             block = outline.blocks[block].parent) {
            Reach& reach = reaches[block];
            reach = {std::min(reach.first, row), std::max(reach.last, row), std::min(reach.top, box.frame.top()),
                     std::max(reach.bottom, box.frame.bottom()), reach.boxes + 1};
        }
    }
    std::partial_sum(boxesAbove.begin(), boxesAbove.end(), boxesAbove.begin());
    for (const BlockId id : reaches.ids())
        if (const Reach& reach = reaches[id];
            reach.boxes > 1 && reach.boxes * 3 > boxesAbove[static_cast<std::size_t>(reach.last) + 1] -
                                                     boxesAbove[static_cast<std::size_t>(reach.first)])
            diagram.stretches.push_back({id, reach.top, reach.bottom});
}

void findBounds(Diagram& diagram) {
    for (const Box& box : diagram.boxes)
        diagram.bounds |= box.frame;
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
    const Placement placement = place(diagram, layering, placer, stop);
    if (stop.stop_requested())
        return;
    if (placement.trouble)
        diagram.trouble = qt(placement.trouble->message);
    placeLabels(diagram, layering, route(diagram, layering, placement));
    if (diagram.hasBothSides)
        findShortcuts(diagram, layering);
    findStretches(diagram, layering);
    findBounds(diagram);
}

} // namespace gs::views
