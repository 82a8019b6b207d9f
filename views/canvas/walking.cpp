#include "views/canvas/walking.h"

#include "views/canvas/picking.h"

#include <set>

namespace gs::views {
namespace {

std::set<BoxId> neighboursOf(const Diagram& diagram, BoxId box, Heading heading, std::optional<Side> side) {
    std::set<BoxId> neighbours;
    for (const LinkId id : (heading == Heading::Up ? diagram.incoming : diagram.outgoing)[box])
        if (const Link& link = diagram.links[id]; link.isOn(side))
            neighbours.insert(heading == Heading::Up ? link.from : link.to);
    return neighbours;
}

/// From left to right, and in one column from the top.
BoxId nextAmong(const Diagram& diagram, const std::set<BoxId>& boxes, BoxId from, Heading heading) {
    std::vector<BoxId> sorted(boxes.begin(), boxes.end());
    std::ranges::sort(sorted, {}, [&](BoxId id) {
        return std::pair(diagram.boxes[id].frame.center().x(), diagram.boxes[id].frame.top());
    });
    if (heading == Heading::Left)
        std::ranges::reverse(sorted);
    const auto here = std::ranges::find(sorted, from);
    return sorted.end() - here > 1 ? here[1] : BoxId();
}

} // namespace

BoxId walk(const Diagram& diagram, BoxId from, Heading heading, BoxId fork, std::optional<Side> side) {
    const QRectF& frame = diagram.boxes[from].frame;
    if (heading == Heading::Up || heading == Heading::Down) {
        const std::set<BoxId> neighbours = neighboursOf(diagram, from, heading, side);
        return boxNearest(diagram, frame.center(), [&](BoxId id) { return neighbours.contains(id); });
    }
    for (const Heading way : {Heading::Up, Heading::Down})
        if (const BoxId next =
                fork ? nextAmong(diagram, neighboursOf(diagram, fork, way, side), from, heading) : BoxId())
            return next;
    return boxNearest(diagram, frame.center(), [&](BoxId id) {
        const Box& other = diagram.boxes[id];
        return other.cardOn(side) && other.frame.top() < frame.bottom() && other.frame.bottom() > frame.top() &&
               (heading == Heading::Left ? other.frame.right() < frame.left() : other.frame.left() > frame.right());
    });
}

} // namespace gs::views
