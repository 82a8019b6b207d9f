#include "views/layout/layout.h"

#include "views/layout/metrics.h"

#include <algorithm>
#include <map>

namespace gs::views {
namespace {

constexpr qreal narrowestGap = 48;
constexpr qreal widestGap = 120;
constexpr qreal laneGap = 14;
constexpr qreal cornerRadius = 8;
/// Room for the arrow's head, which is drawn straight down.
constexpr qreal arrowLength = 9;

/// Links run straight through rows, and change their x in the gaps between them, where no box is.
class Router {
public:
    Router(Diagram& diagram, const Layering& layering, Placement centres)
        : _diagram(diagram), _layering(layering), _centres(std::move(centres)), _rows(layering.rowCount),
          _exits(diagram.links.size()), _entries(diagram.links.size()) {}

    void run() {
        placeRows();
        placeLanes();
        spreadEnds();
        for (std::size_t link = 0; link < _diagram.links.size(); ++link)
            _diagram.links[link].track.path = _layering.routes[link].laneOwner ? lanePath(link) : directPath(link);
        placeLabels();
        findShortcuts();
        for (const Box& box : _diagram.boxes)
            _diagram.bounds |= box.frame;
        for (const Link& link : _diagram.links)
            _diagram.bounds |= link.track.path.controlPointRect() | link.track.labelFrame;
    }

private:
    struct Row {
        qreal top = 0;
        qreal height = 0;
        qreal gap = narrowestGap;
        qreal left = std::numeric_limits<qreal>::max();
        qreal right = std::numeric_limits<qreal>::lowest();
        /// What the links in the gap below take up, from left to right.
        std::vector<std::pair<qreal, qreal>> taken;

        qreal bottom() const { return top + height; }
    };
    /// The owner, and whether that is the target.
    using LaneKey = std::pair<std::size_t, bool>;
    struct Lane {
        std::size_t firstRow = std::numeric_limits<std::size_t>::max();
        std::size_t lastRow = 0;
        qreal lean = 0;
        qreal x = 0;
    };

    std::size_t rowOf(std::size_t vertex) const { return _layering.vertices[vertex].row; }
    LaneKey laneKey(std::size_t link) const {
        return {*_layering.routes[link].laneOwner, _layering.routes[link].laneOwner == _diagram.links[link].to};
    }

    void placeRows() {
        for (std::size_t vertex = 0; vertex < _centres.size(); ++vertex) {
            Row& row = _rows[rowOf(vertex)];
            row.left = std::min(row.left, _centres[vertex] - _layering.vertices[vertex].width / 2);
            row.right = std::max(row.right, _centres[vertex] + _layering.vertices[vertex].width / 2);
            row.height =
                std::max(row.height, vertex < _diagram.boxes.size() ? _diagram.boxes[vertex].frame.height() : 0);
        }
        for (const Layering::Edge& edge : _layering.edges) {
            qreal& gap = _rows[rowOf(edge.from)].gap;
            gap = std::clamp(std::round(std::abs(_centres[edge.from] - _centres[edge.to]) / 5), gap, widestGap);
        }
        for (std::size_t row = 1; row < _rows.size(); ++row)
            _rows[row].top = _rows[row - 1].bottom() + _rows[row - 1].gap;
        for (std::size_t box = 0; box < _diagram.boxes.size(); ++box) {
            QRectF& frame = _diagram.boxes[box].frame;
            frame.moveTo(std::round(_centres[box] - frame.width() / 2), _rows[rowOf(box)].top);
        }
    }

    /// The shortest first, each just outside the rows that it passes, on the side that its ends are nearer to.
    void placeLanes() {
        for (std::size_t index = 0; index < _diagram.links.size(); ++index) {
            if (!_layering.routes[index].laneOwner)
                continue;
            Lane& lane = _lanes[laneKey(index)];
            for (const std::size_t end : {_diagram.links[index].from, _diagram.links[index].to}) {
                lane.firstRow = std::min(lane.firstRow, rowOf(end));
                lane.lastRow = std::max(lane.lastRow, rowOf(end));
                lane.lean += _centres[end] - (_rows[rowOf(end)].left + _rows[rowOf(end)].right) / 2;
            }
        }
        std::vector<std::pair<Lane*, bool>> lanes;
        for (auto& [key, lane] : _lanes)
            lanes.emplace_back(&lane, std::abs(lane.lean) < 1 ? key.second : lane.lean > 0);
        std::ranges::stable_sort(lanes, {},
                                 [](const auto& entry) { return entry.first->lastRow - entry.first->firstRow; });
        for (const auto& [lane, isRight] : lanes) {
            const auto passed = std::span(_rows).subspan(lane->firstRow, lane->lastRow - lane->firstRow + 1);
            lane->x = isRight ? std::ranges::max_element(passed, {}, &Row::right)->right + laneGap
                              : std::ranges::min_element(passed, {}, &Row::left)->left - laneGap;
            for (Row& row : passed)
                (isRight ? row.right : row.left) = lane->x;
        }
    }

    /// Where a link is as it leaves its source's gap, or enters its target's.
    qreal heading(std::size_t link, bool isLeaving) const {
        const Layering::Route& route = _layering.routes[link];
        if (route.laneOwner)
            return _lanes.at(laneKey(link)).x;
        if (route.waypoints.empty())
            return _centres[isLeaving ? _diagram.links[link].to : _diagram.links[link].from];
        return _centres[isLeaving ? route.waypoints.front() : route.waypoints.back()];
    }

    /// Links of one result leave from one point. One that comes from straight above stays straight.
    void spreadEnds() {
        for (const bool isLeaving : {true, false}) {
            std::map<std::size_t, std::map<std::size_t, std::vector<std::size_t>>> ends;
            for (std::size_t index = 0; index < _diagram.links.size(); ++index) {
                const Link& link = _diagram.links[index];
                const bool isBundled = _layering.routes[index].laneOwner == (isLeaving ? link.from : link.to);
                ends[isLeaving ? link.from : link.to][isBundled   ? _diagram.links.size()
                                                      : isLeaving ? link.result
                                                                  : index]
                    .push_back(index);
            }
            for (const auto& [box, points] : ends) {
                std::vector<std::pair<qreal, const std::vector<std::size_t>*>> order;
                for (const auto& [key, links] : points)
                    order.emplace_back(heading(links[0], isLeaving) - _centres[box], &links);
                std::ranges::stable_sort(order, {}, [](const auto& entry) { return entry.first; });
                const auto straight =
                    std::ranges::find_if(order, [](const auto& entry) { return std::abs(entry.first) < 2; });
                const qreal last = static_cast<qreal>(order.size()) - 1;
                const qreal middle = straight == order.end() ? last / 2 : static_cast<qreal>(straight - order.begin());
                const qreal pitch = std::min(22.0, (_diagram.boxes[box].frame.width() / 2 - 14) /
                                                       std::max({middle, last - middle, 1.0}));
                for (qreal position = 0; const auto& entry : order) {
                    for (const std::size_t link : *entry.second)
                        (isLeaving ? _exits : _entries)[link] = _centres[box] + (position - middle) * pitch;
                    ++position;
                }
            }
        }
    }

    QPointF startOf(std::size_t link) const {
        return {_exits[link], _diagram.boxes[_diagram.links[link].from].frame.bottom()};
    }

    QPainterPath directPath(std::size_t link) {
        QPainterPath path(startOf(link));
        std::size_t row = rowOf(_diagram.links[link].from);
        const auto cross = [&](qreal x, qreal reserve) {
            const QPointF from(path.currentPosition().x(), _rows[row].bottom());
            const QPointF to(x, _rows[row + 1].top - reserve);
            const qreal middle = (from.y() + to.y()) / 2;
            path.lineTo(from);
            path.cubicTo({from.x(), middle}, {to.x(), middle}, to);
            _rows[row++].taken.emplace_back(std::minmax(from.x(), to.x()));
        };
        for (const std::size_t waypoint : _layering.routes[link].waypoints)
            cross(_centres[waypoint], 0);
        cross(_entries[link], arrowLength);
        path.lineTo(_entries[link], _rows[row].top);
        return path;
    }

    QPainterPath lanePath(std::size_t link) {
        const qreal x = _lanes[laneKey(link)].x;
        const qreal leaves = _rows[rowOf(_diagram.links[link].from)].bottom() + 10;
        const qreal top = _rows[rowOf(_diagram.links[link].to)].top;
        const qreal enters = top - arrowLength - 6;
        const std::array<QPointF, 6> points{startOf(link), {_exits[link], leaves},   {x, leaves},
                                            {x, enters},   {_entries[link], enters}, {_entries[link], top}};
        QPainterPath path(points[0]);
        for (std::size_t corner = 1; corner + 1 < points.size(); ++corner) {
            const auto towards = [&](QPointF neighbour) {
                const QLineF side(points[corner], neighbour);
                return side.pointAt(std::min(0.5, cornerRadius / std::max(side.length(), 1.0)));
            };
            path.lineTo(towards(points[corner - 1]));
            path.quadTo(points[corner], towards(points[corner + 1]));
        }
        path.lineTo(points.back());
        for (std::size_t row = rowOf(_diagram.links[link].from);
             row < rowOf(_diagram.links[link].to) && _rows[row].taken.size() < 64; ++row)
            _rows[row].taken.emplace_back(x, x);
        return path;
    }

    /// Each tensor once on each side of the step, beside its link, where nothing else is.
    void placeLabels() {
        std::set<std::tuple<std::size_t, std::size_t, Mark>> labelled;
        for (std::size_t index = 0; index < _diagram.links.size(); ++index) {
            Link& link = _diagram.links[index];
            if (_layering.routes[index].laneOwner || labelled.contains({link.from, link.result, link.mark}))
                continue;
            const auto& waypoints = _layering.routes[index].waypoints;
            // Of a link that passes rows, the second gap has a straight stretch.
            const bool isLower = waypoints.size() > 1;
            Row& row = _rows[rowOf(link.from) + (isLower ? 1 : 0)];
            const qreal upper = isLower ? _centres[waypoints[0]] : _exits[index];
            const qreal lower = waypoints.empty() ? _entries[index] : _centres[waypoints[isLower ? 1 : 0]];
            for (const qreal left : {std::max(upper, lower) + 7, std::min(upper, lower) - 7 - link.labelWidth}) {
                const auto isInTheWay = [&](std::pair<qreal, qreal> stretch) {
                    return stretch.first < left + link.labelWidth + 4 && stretch.second > left - 4;
                };
                if (std::abs(upper - lower) > 60 || std::ranges::any_of(row.taken, isInTheWay))
                    continue;
                link.track.labelFrame = {left, row.bottom() + (row.gap - metrics::labelHeight) / 2 - 2,
                                         link.labelWidth + 1, metrics::labelHeight};
                row.taken.emplace_back(left, left + link.labelWidth);
                labelled.emplace(link.from, link.result, link.mark);
                break;
            }
        }
    }

    void findShortcuts() {
        std::size_t budget = 64;
        for (std::size_t index = 0; index < _diagram.links.size() && budget > 0; ++index) {
            Link& link = _diagram.links[index];
            const qreal x = _centres[link.from];
            if (link.mark == Mark::None || _layering.routes[index].waypoints.empty() ||
                std::abs(_centres[link.to] - x) > 2)
                continue;
            --budget;
            const QRectF lane(QPointF(x - 4, startOf(index).y() + 1),
                              QPointF(x + 4, _diagram.boxes[link.to].frame.top() - 1));
            const Side side = link.mark == Mark::Removed ? Side::Before : Side::After;
            if (std::ranges::any_of(_diagram.boxes,
                                    [&](const Box& box) { return box.on(side) && box.frame.intersects(lane); }))
                continue;
            link.shortcut = {
                QPainterPath({x, lane.top() - 1}),
                {x + 7, lane.center().y() - metrics::labelHeight / 2, link.labelWidth + 1, metrics::labelHeight}};
            link.shortcut->path.lineTo(x, lane.bottom() + 1);
        }
    }

    Diagram& _diagram;
    const Layering& _layering;
    Placement _centres;
    std::vector<Row> _rows;
    std::map<LaneKey, Lane> _lanes;
    /// For each link, the x at which it leaves its source and enters its target.
    std::vector<qreal> _exits;
    std::vector<qreal> _entries;
};

} // namespace

void sketch(Diagram& diagram) {
    const Layering layering = layer(diagram);
    diagram.plainRowsReason = "Graphviz is still at work";
    Router(diagram, layering, plainRows(layering)).run();
}

void layOut(Diagram& diagram, Placer& placer, const std::stop_token& stop) {
    if (diagram.boxes.empty())
        return;
    const Layering layering = layer(diagram);
    Result<Placement> centres = placer.place(layering, stop);
    if (!centres)
        diagram.plainRowsReason = QString::fromStdString(centres.error().message);
    if (!stop.stop_requested())
        Router(diagram, layering, centres ? std::move(*centres) : plainRows(layering)).run();
}

} // namespace gs::views
