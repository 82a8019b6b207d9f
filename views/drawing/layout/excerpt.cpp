#include "views/drawing/layout/excerpt.h"

#include <algorithm>

namespace gs::views {
namespace {

using BoxFlags = Indexed<BoxId, bool>;

/// A Direction is a way to follow links.
struct Direction {
    Grouped<BoxId, LinkId> Diagram::*links;
    BoxId Link::*farEnd;
};
constexpr Direction upwards{&Diagram::incoming, &Link::from};
constexpr Direction downwards{&Diagram::outgoing, &Link::to};

BoxFlags changeWithNeighbours(const Diagram& whole) {
    constexpr std::size_t mostAtOneBox = 4;
    constexpr std::size_t mostNeighbours = 8;
    BoxFlags isShown(whole.boxes.size());
    std::set<BoxId> neighbours;
    for (const BoxId id : whole.boxes.ids()) {
        if (whole.boxes[id].mark == Mark::None)
            continue;
        isShown[id] = true;
        for (const Direction& direction : {upwards, downwards}) {
            const std::span<const LinkId> links = (whole.*direction.links)[id];
            for (const LinkId link : links.first(links.size() <= mostAtOneBox ? links.size() : 0))
                if (const BoxId other = whole.links[link].*direction.farEnd; whole.boxes[other].mark == Mark::None)
                    neighbours.insert(other);
        }
    }
    if (neighbours.size() <= mostNeighbours)
        for (const BoxId id : neighbours)
            isShown[id] = true;
    return isShown;
}

BoxFlags reachedFrom(const BoxFlags& isStart, const Diagram& whole, const Direction& direction) {
    BoxFlags isReached(whole.boxes.size());
    std::vector<BoxId> waiting;
    for (const BoxId id : whole.boxes.ids())
        if (isStart[id] && !whole.boxes[id].port)
            waiting.push_back(id);
    while (!waiting.empty()) {
        const BoxId id = waiting.back();
        waiting.pop_back();
        for (const LinkId link : (whole.*direction.links)[id]) {
            const BoxId other = whole.links[link].*direction.farEnd;
            if (!isReached[other])
                waiting.push_back(other);
            isReached[other] = true;
        }
    }
    return isReached;
}

/// This finds the innermost unrolling that has all the nodes in it.
BlockId commonUnrolling(const Outline& outline, std::span<const NodeId> nodes) {
    for (const BlockId id : outline.around(nodes.empty() ? BlockId() : outline.blockOf.valueAt(nodes[0]))) {
        const auto isInside = [&](NodeId node) { return outline.contains(id, outline.blockOf.valueAt(node)); };
        if (outline.blocks[id].origin && std::ranges::all_of(nodes, isInside))
            return id;
    }
    return {};
}

} // namespace

ExcerptPlan excerptAround(const Diagram& whole) {
    const BoxFlags isShown = changeWithNeighbours(whole);
    const BoxFlags isBelow = reachedFrom(isShown, whole, downwards);
    const BoxFlags isAbove = reachedFrom(isShown, whole, upwards);
    Indexed<BoxId, Aside> asides(whole.boxes.size());
    std::map<Aside, std::size_t> counts;
    for (const BoxId id : whole.boxes.ids()) {
        if (isShown[id] || whole.boxes[id].port)
            continue;
        asides[id] = !isBelow[id] ? Aside::Earlier : isAbove[id] ? Aside::Between : Aside::Later;
        ++counts[asides[id]];
    }

    // One card in the place of so few would save nothing.
    constexpr std::size_t fewBoxes = 3;
    ExcerptPlan excerpt;
    for (const BoxId box : whole.boxOfNode) {
        const Aside aside = asides.valueAt(box);
        excerpt.asides.add(counts[aside] > fewBoxes ? aside : Aside::None);
    }
    return excerpt;
}

ExcerptPlan withChangeFolded(ExcerptPlan excerpt, const Diagram& whole, std::optional<Side> side) {
    std::vector<NodeId> added;
    for (const NodeId node : whole.boxOfNode.ids()) {
        const BoxId id = whole.boxOfNode[node];
        if (!id || whole.boxes[id].mark == Mark::None || !whole.boxes[id].cardOn(side))
            continue;
        excerpt.asides[node] = Aside::Change;
        if (side != Side::Before && whole.boxes[id].mark == Mark::Added && whole.boxes[id].node == node)
            added.push_back(node);
    }
    if (const BlockId unrolling = commonUnrolling(whole.outline, added))
        excerpt.unrolling = whole.outline.blocks[unrolling];
    return excerpt;
}

} // namespace gs::views
