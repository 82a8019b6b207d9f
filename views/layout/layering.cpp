#include "views/layout/layering.h"

#include <algorithm>
#include <map>

namespace gs::views {
namespace {

constexpr std::size_t hubDegree = 8;
constexpr std::size_t longestShortLink = 40;
constexpr std::size_t mostWaypoints = 4000;
constexpr int trunkWeight = 64;
constexpr int chainWeight = 8;

class Layerer {
public:
    explicit Layerer(const Diagram& diagram)
        : _diagram(diagram), _in(diagram.boxes.size()), _out(diagram.boxes.size()) {
        for (const Link& link : diagram.links) {
            _in[link.to].push_back(link.from);
            _out[link.from].push_back(link.to);
        }
        for (const Box& box : diagram.boxes)
            _result.vertices.push_back({0, box.frame.width()});
    }

    Layering run() {
        rank();
        findTrunk();
        std::size_t longest = longestShortLink;
        while (longest > 1 && waypointsUpTo(longest) > mostWaypoints)
            longest /= 2;
        route(longest);
        return std::move(_result);
    }

private:
    std::size_t& row(std::size_t box) { return _result.vertices[box].row; }
    std::size_t span(const Link& link) { return row(link.to) > row(link.from) ? row(link.to) - row(link.from) : 0; }

    /// Before and after together may form a cycle. A box on one is taken when nothing else is left.
    std::vector<std::size_t> topologicalOrder() const {
        std::vector<std::size_t> waiting;
        std::vector<std::size_t> order;
        for (std::size_t box = 0; box < _in.size(); ++box) {
            waiting.push_back(_in[box].size());
            if (_in[box].empty())
                order.push_back(box);
        }
        for (std::size_t next = 0, stuck = 0; next < _in.size(); ++next) {
            for (; next == order.size(); ++stuck)
                if (std::exchange(waiting[stuck], 0) > 0)
                    order.push_back(stuck);
            for (const std::size_t target : _out[order[next]])
                if (waiting[target] > 0 && --waiting[target] == 0)
                    order.push_back(target);
        }
        return order;
    }

    /// By the longest path; then each box sinks to just above its first reader, so that it stands where it is needed.
    void rank() {
        const std::vector<std::size_t> order = topologicalOrder();
        for (const std::size_t box : order)
            for (const std::size_t source : _in[box])
                row(box) = std::max(row(box), row(source) + 1);
        for (const std::size_t box : order)
            _depths.emplace(box, row(box));
        for (auto box = order.rbegin(); box != order.rend(); ++box) {
            const auto isHub = [&](std::size_t target) { return _in[target].size() > hubDegree; };
            // What a step removes stays up, level with the start of what replaces it.
            if (std::ranges::all_of(_out[*box], isHub) ||
                (_diagram.boxes[*box].mark == Mark::Removed && !_in[*box].empty()))
                continue;
            const std::size_t first =
                row(std::ranges::min(_out[*box], {}, [&](std::size_t target) { return row(target); }));
            row(*box) = std::max(row(*box) + 1, first) - 1;
        }
        for (const std::size_t box : order)
            _result.rowCount = std::max(_result.rowCount, row(box) + 1);
    }

    /// The path back from the deepest box through the deepest operands, which is drawn straight.
    void findTrunk() {
        if (_in.empty())
            return;
        const auto depth = [&](std::size_t box) { return _depths[box]; };
        std::size_t box = std::ranges::max_element(_depths, {}, [](const auto& entry) { return entry.second; })->first;
        while (!_in[box].empty() && _trunk.emplace(box, std::ranges::max(_in[box], {}, depth)).second)
            box = _trunk[box];
    }

    std::size_t waypointsUpTo(std::size_t longest) {
        std::size_t count = 0;
        for (const Link& link : _diagram.links)
            count += span(link) > 1 && span(link) <= longest ? span(link) - 1 : 0;
        return count;
    }

    void route(std::size_t longest) {
        // If one of a hub's links is long, all that skip a row join its lane.
        std::set<std::size_t> gathers;
        std::set<std::size_t> scatters;
        for (const Link& link : _diagram.links) {
            if (span(link) > longest / 2 && _in[link.to].size() > hubDegree)
                gathers.insert(link.to);
            if (span(link) > longest / 2 && _out[link.from].size() > hubDegree)
                scatters.insert(link.from);
        }
        for (const Link& link : _diagram.links) {
            Layering::Route& route = _result.routes.emplace_back();
            if (span(link) != 1 && gathers.contains(link.to))
                route.laneOwner = link.to;
            else if (span(link) != 1 && (scatters.contains(link.from) || span(link) == 0 || span(link) > longest))
                route.laneOwner = link.from;
            else
                route.waypoints = connect(link);
        }
    }

    /// Links that carry one tensor share their waypoints.
    std::vector<std::size_t> connect(const Link& link) {
        const bool isTrunk = _trunk.contains(link.to) && _trunk[link.to] == link.from;
        const bool isChain = _out[link.from].size() == 1 && _in[link.to].size() == 1;
        std::vector<std::size_t> waypoints;
        std::size_t previous = link.from;
        for (std::size_t passed = row(link.from) + 1; passed < row(link.to); ++passed) {
            const auto [entry, isNew] =
                _waypoints.try_emplace({link.from, link.result, passed}, _result.vertices.size());
            if (isNew) {
                _result.vertices.push_back({passed, 2});
                _result.edges.push_back({previous, entry->second,
                                         isTrunk             ? trunkWeight
                                         : waypoints.empty() ? 1
                                                             : chainWeight});
            }
            previous = waypoints.emplace_back(entry->second);
        }
        _result.edges.push_back({previous, link.to,
                                 isTrunk                        ? trunkWeight
                                 : isChain && waypoints.empty() ? chainWeight
                                                                : 1});
        return waypoints;
    }

    const Diagram& _diagram;
    std::vector<std::vector<std::size_t>> _in;
    std::vector<std::vector<std::size_t>> _out;
    std::map<std::size_t, std::size_t> _depths;
    /// From each box on the trunk to the one above it.
    std::map<std::size_t, std::size_t> _trunk;
    std::map<std::array<std::size_t, 3>, std::size_t> _waypoints;
    Layering _result;
};

} // namespace

Layering layer(const Diagram& diagram) {
    return Layerer(diagram).run();
}

} // namespace gs::views
