#include "views/drawing/layout/lanes.h"

#include <algorithm>

namespace gs::views {
namespace {

constexpr int laneClearance = 22;
constexpr int lanePitch = 12;
/// Where more lanes than this would run side by side, they become a cable.
constexpr int mostParallelLanes = 10;

/// The long links of one source, or of one hub that gathers them.
struct Bundle {
    std::vector<LinkId> links;
    Row first = std::numeric_limits<Row>::max();
    Row last = 0;
    /// Positive if its ends lie more to the right.
    std::int64_t lean = 0;
    bool isGathered = false;

    template <class T>
    std::span<T> rowsIn(std::vector<T>& rows) const {
        return {rows.begin() + first, rows.begin() + last + 1};
    }
};

std::vector<Bundle> bundlesOf(const Diagram& diagram, const Layering& layering, const Placement& placement) {
    std::map<std::pair<BoxId, bool>, Bundle> byOwner;
    for (const LinkId id : diagram.links.ids()) {
        const Link& link = diagram.links[id];
        const BoxId owner = layering.routes[id].laneOwner;
        if (!owner)
            continue;
        Bundle& bundle = byOwner[{owner, owner == link.to}];
        bundle.links.push_back(id);
        bundle.isGathered = owner == link.to;
        for (const BoxId end : {link.from, link.to}) {
            const Row row = layering.rowOf(end);
            const Breadth& breadth = placement.breadths[static_cast<std::size_t>(row)];
            bundle.first = std::min(bundle.first, row);
            bundle.last = std::max(bundle.last, row);
            if (end != owner || bundle.links.size() == 1)
                bundle.lean += 2 * placement.centres[layering.vertexOf[end]] - breadth.left - breadth.right;
        }
    }
    std::vector<Bundle> bundles;
    bundles.reserve(byOwner.size());
    for (auto& entry : byOwner)
        bundles.push_back(std::move(entry.second));
    return bundles;
}

/// Takes the bundles that pass a crowded row out, and gives them as one.
Bundle takeCable(std::vector<Bundle>& bundles, Row rowCount) {
    std::vector<int> lanes(static_cast<std::size_t>(rowCount) + 1);
    for (const Bundle& bundle : bundles) {
        ++lanes[static_cast<std::size_t>(bundle.first)];
        --lanes[static_cast<std::size_t>(bundle.last) + 1];
    }
    std::partial_sum(lanes.begin(), lanes.end(), lanes.begin());
    std::vector<int> crowdedAbove{0};
    for (const int count : lanes)
        crowdedAbove.push_back(crowdedAbove.back() + (count > mostParallelLanes ? 1 : 0));
    const auto crowded = std::stable_partition(bundles.begin(), bundles.end(), [&](const Bundle& bundle) {
        return crowdedAbove[static_cast<std::size_t>(bundle.last) + 1] ==
               crowdedAbove[static_cast<std::size_t>(bundle.first)];
    });
    Bundle cable;
    for (const Bundle& bundle : std::span(crowded, bundles.end())) {
        cable.links.insert(cable.links.end(), bundle.links.begin(), bundle.links.end());
        cable.first = std::min(cable.first, bundle.first);
        cable.last = std::max(cable.last, bundle.last);
    }
    bundles.erase(crowded, bundles.end());
    return cable;
}

} // namespace

std::vector<Breadth> placeLanes(Diagram& diagram, const Layering& layering, const Placement& placement) {
    std::vector<Bundle> bundles = bundlesOf(diagram, layering, placement);
    const Bundle cable = takeCable(bundles, layering.rowCount);
    std::vector<Breadth> taken = placement.breadths;
    for (Breadth& row : taken)
        row = {row.left - laneClearance + lanePitch, row.right + laneClearance - lanePitch};
    std::vector<Breadth> free(taken.size(), {Breadth().right, Breadth().left});

    const auto addLane = [&](const Bundle& bundle, bool isCable) {
        const bool isRight = !isCable && (bundle.lean == 0 ? bundle.isGathered : bundle.lean > 0);
        Breadth passed;
        for (const Breadth& row : bundle.rowsIn(taken))
            passed.include(row);
        const int x = isRight ? passed.right + lanePitch : passed.left - lanePitch;
        for (Breadth& row : bundle.rowsIn(taken))
            row.include({x, x});
        for (Breadth& row : bundle.rowsIn(free))
            row = isRight ? Breadth{row.left, std::min(row.right, x)} : Breadth{std::max(row.left, x), row.right};
        const LaneId lane = diagram.lanes.add({static_cast<qreal>(x), isCable});
        for (const LinkId link : bundle.links)
            diagram.links[link].lane = lane;
    };
    // The shortest first, so that lanes nest.
    std::ranges::stable_sort(bundles, {}, [](const Bundle& bundle) { return bundle.last - bundle.first; });
    for (const Bundle& bundle : bundles)
        addLane(bundle, false);
    if (!cable.links.empty())
        addLane(cable, true);
    return free;
}

} // namespace gs::views
