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

using Asides = Indexed<BoxId, Aside>;

/// The result is empty if there are too many of them to help.
std::vector<BoxId> neighboursOf(const BoxFlags& isMarked, const Diagram& whole) {
    constexpr std::size_t mostAtOneBox = 4;
    constexpr std::size_t mostNeighbours = 8;
    std::set<BoxId> neighbours;
    for (const BoxId id : whole.boxes.ids()) {
        for (const Direction& direction : {upwards, downwards}) {
            const std::span<const LinkId> links = (whole.*direction.links)[id];
            for (const LinkId link : links.first(isMarked[id] && links.size() <= mostAtOneBox ? links.size() : 0))
                if (const BoxId other = whole.links[link].*direction.farEnd; !isMarked[other])
                    neighbours.insert(other);
        }
    }
    return neighbours.size() <= mostNeighbours ? std::vector(neighbours.begin(), neighbours.end())
                                               : std::vector<BoxId>();
}

/// A neighbour leaves its aside only from the edge that faces the change. Otherwise its links would run in a circle.
void takeOut(const std::vector<BoxId>& neighbours, Asides& asides, const Diagram& whole) {
    for (std::size_t round = 0; round < neighbours.size(); ++round) {
        for (const BoxId id : neighbours) {
            const Direction& inwards = asides[id] == Aside::Later ? upwards : downwards;
            const auto staysInAside = [&](LinkId link) {
                return asides[whole.links[link].*inwards.farEnd] == asides[id];
            };
            if (std::ranges::none_of((whole.*inwards.links)[id], staysInAside))
                asides[id] = Aside::None;
        }
    }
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
    BoxFlags isMarked;
    for (const Box& box : whole.boxes)
        isMarked.add(box.mark != Mark::None);
    const BoxFlags isBelow = reachedFrom(isMarked, whole, downwards);
    const BoxFlags isAbove = reachedFrom(isMarked, whole, upwards);
    Asides asides(whole.boxes.size());
    for (const BoxId id : whole.boxes.ids())
        if (!isMarked[id] && !whole.boxes[id].port)
            asides[id] = !isBelow[id] ? Aside::Earlier : isAbove[id] ? Aside::Between : Aside::Later;
    takeOut(neighboursOf(isMarked, whole), asides, whole);
    std::map<Aside, std::size_t> counts;
    for (const Aside aside : asides)
        ++counts[aside];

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
