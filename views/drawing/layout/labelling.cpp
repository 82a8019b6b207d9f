#include "views/drawing/layout/labelling.h"

#include "views/drawing/layout/metrics.h"
#include "views/drawing/words.h"

#include <algorithm>

namespace gs::views {
namespace {

constexpr qreal besideLink = 7;
constexpr qreal labelClearance = 4;

/// Given a share of an S-curve's height, this returns the share of its width that the curve has covered there.
qreal shareAcross(qreal down) {
    qreal t = down;
    for (int round = 0; round < 3; ++round)
        t -= (((t - 1.5) * t + 1.5) * t - down) / (3 * t * (t - 1) + 1.5);
    return t * t * (3 - 2 * t);
}

class Labeller {
public:
    Labeller(Diagram& diagram, const Layering& layering, const Routing& routing)
        : _diagram(diagram), _layering(layering), _gaps(routing.gaps), _lastPlaced(_gaps.size()),
          _placedBefore(diagram.links.size()) {
        _inGap = {_gaps.size(), [&](auto add) {
                      for (const Crossing& crossing : routing.crossings)
                          add(crossing.gap, &crossing);
                  }};
        _ofLink = {diagram.links.size(), [&](auto add) {
                       for (const Crossing& crossing : routing.crossings)
                           add(crossing.link, &crossing);
                   }};
        _arriving = {_gaps.size(), [&](auto add) {
                         for (const Link& link : diagram.links)
                             if (link.lane)
                                 add(gapAbove(layering.rowOf(link.to)), link.track.points.back().x());
                     }};
    }

    void run() {
        std::vector<LinkId> links;
        for (const BoxId box : _diagram.boxes.ids()) {
            links.assign(_diagram.outgoing[box].begin(), _diagram.outgoing[box].end());
            const auto tensorOf = [&](LinkId id) {
                const Link& link = _diagram.links[id];
                return std::tuple(link.result, link.mark, link.label);
            };
            // Of a tensor's links, the straightest is asked first.
            std::ranges::sort(links, {}, [&](LinkId id) {
                const Link& link = _diagram.links[id];
                return std::tuple(tensorOf(id), static_cast<bool>(link.lane), link.track.points.size(), id);
            });
            std::optional<decltype(tensorOf({}))> labelled;
            for (const LinkId id : links) {
                const LaneId lane = _diagram.links[id].lane;
                if (lane && _diagram.lanes[lane].isCable) {
                    placeName(id);
                } else if (const auto tensor = tensorOf(id); labelled != tensor) {
                    const bool isPlaced = lane ? placeAtArrival(id) : placeOnTheWay(id);
                    if (isPlaced)
                        labelled = tensor;
                }
            }
        }
    }

private:
    /// What the crossing takes up between two heights.
    std::pair<qreal, qreal> breadthOf(const Crossing& crossing, qreal top, qreal bottom) const {
        if (crossing.upperX == crossing.lowerX)
            return {crossing.upperX, crossing.upperX};
        const Gap& gap = _gaps[crossing.gap];
        const auto xAt = [&](qreal y) {
            return std::lerp(crossing.upperX, crossing.lowerX,
                             shareAcross(std::clamp((y - gap.curveTop()) / gap.curveHeight, 0.0, 1.0)));
        };
        return std::minmax({xAt(top - 1), xAt(bottom + 1)});
    }

    bool isFree(GapId id, const QRectF& frame) const {
        const auto meets = [&](std::pair<qreal, qreal> breadth) {
            return breadth.first < frame.right() + labelClearance && breadth.second > frame.left() - labelClearance;
        };
        const auto isCrossed = [&](const Crossing* crossing) {
            return meets(std::minmax(crossing->upperX, crossing->lowerX)) &&
                   meets(breadthOf(*crossing, frame.top(), frame.bottom()));
        };
        const Gap& gap = _gaps[id];
        if (frame.left() - labelClearance < gap.free.left || frame.right() + labelClearance > gap.free.right ||
            std::ranges::any_of(_inGap[id], isCrossed))
            return false;
        if (frame.top() > gap.curveBottom() && std::ranges::any_of(_arriving[id], [&](qreal x) {
                return meets({x, x});
            }))
            return false;
        for (LinkId other = _lastPlaced[id]; other; other = _placedBefore[other])
            if (_diagram.links[other].track.labelFrame.intersects(frame.adjusted(-8, 0, 8, 0)))
                return false;
        return true;
    }

    /// The label goes to the right of what the link takes up, or else to its left.
    bool placeBeside(LinkId id, GapId gap, qreal top, std::pair<qreal, qreal> breadth) {
        Link& link = _diagram.links[id];
        const qreal width =
            std::ceil(std::max(_diagram.labels[link.label].width, _diagram.labels[link.labelOn(Side::Before)].width));
        for (const qreal left : {breadth.second + besideLink, breadth.first - besideLink - width}) {
            if (const QRectF frame(std::round(left), std::round(top), width, metrics::labelHeight);
                isFree(gap, frame)) {
                link.track.labelFrame = frame;
                _placedBefore[id] = _lastPlaced[gap];
                _lastPlaced[gap] = id;
                return true;
            }
        }
        return false;
    }

    /// The label tries the middle of the curve first, then its top and its bottom.
    bool placeAtCrossing(LinkId id, const Crossing& crossing) {
        // Beside a flat stretch of a curve, a label would not seem to belong to it.
        constexpr qreal mostDrift = 48;
        const qreal belowSource = _diagram.boxes[_diagram.links[id].from].block ? 8 : 2;
        const Gap& gap = _gaps[crossing.gap];
        const qreal room = gap.curveHeight - metrics::labelHeight;
        const qreal middle = room / 2 + 2;
        for (const qreal down : {middle, belowSource, room}) {
            const qreal top = std::round(gap.curveTop() + down);
            const auto breadth = breadthOf(crossing, top, top + metrics::labelHeight);
            if (down == middle && breadth.second - breadth.first > mostDrift)
                continue;
            const bool isPlaced = placeBeside(id, crossing.gap, top, breadth);
            if (isPlaced)
                return true;
        }
        return false;
    }

    bool placeOnTheWay(LinkId id) {
        for (const bool wantsStraight : {true, false}) {
            for (const Crossing* crossing : _ofLink[id]) {
                const bool isStraight = crossing->upperX == crossing->lowerX;
                if (isStraight != wantsStraight)
                    continue;
                const bool isPlaced = placeAtCrossing(id, *crossing);
                if (isPlaced)
                    return true;
            }
        }
        return false;
    }

    bool placeAtArrival(LinkId id) {
        const Link& link = _diagram.links[id];
        const QPointF tip = link.track.points.back();
        return placeBeside(id, gapAbove(_layering.rowOf(link.to)), tip.y() - metrics::labelHeight - 6,
                           {tip.x(), tip.x()});
    }

    /// The label is the end of the tensor's name, which tells where in the cable the link came from.
    void placeName(LinkId id) {
        constexpr std::size_t mostLetters = 25;
        Link& link = _diagram.links[id];
        std::string_view name = std::string_view(link.tensor->name).substr(0, link.tensor->name.find(';'));
        while (name.size() > mostLetters && name.find('/') != name.rfind('/'))
            name.remove_prefix(name.find('/') + 1);
        const QString whole = qtName(name);
        for (const std::size_t letters : {mostLetters, mostLetters * 2 / 3}) {
            const auto count = static_cast<qsizetype>(letters);
            const QString text = whole.size() > count ? "…" + whole.right(count - 1) : whole;
            link.labelBefore = {};
            link.label = _diagram.labels.add({text, metrics::widthOf(text, metrics::Type::Label)});
            if (text.isEmpty())
                return;
            const bool isPlaced = placeAtArrival(id);
            if (isPlaced)
                return;
        }
    }

    Diagram& _diagram;
    const Layering& _layering;
    const Gaps& _gaps;
    Grouped<GapId, const Crossing*> _inGap;
    Grouped<LinkId, const Crossing*> _ofLink;
    /// The x at which links come down from their tracks.
    Grouped<GapId, qreal> _arriving;
    /// The labels in each gap form a linked list: the last link that got one, and for each link the one before it.
    Indexed<GapId, LinkId> _lastPlaced;
    Indexed<LinkId, LinkId> _placedBefore;
};

} // namespace

void placeLabels(Diagram& diagram, const Layering& layering, const Routing& routing) {
    Labeller(diagram, layering, routing).run();
}

} // namespace gs::views
