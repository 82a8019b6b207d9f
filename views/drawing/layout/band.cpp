#include "views/drawing/layout/band.h"

#include "views/drawing/layout/partition.h"

#include <fmt/core.h>

#include <array>

namespace gs::views {

QByteArray Band::toBytes() const {
    const std::array counts{members.size(), edges.size()};
    QByteArray bytes;
    for (const auto part : {std::span<const std::byte>(std::as_bytes(std::span(counts))),
                            std::as_bytes(std::span(members)), std::as_bytes(std::span(edges))})
        bytes.append(QByteArrayView(part));
    return bytes;
}

std::optional<Band> Band::readFrom(std::FILE* file) {
    const auto fill = [&](auto& items) {
        return std::fread(items.data(), sizeof(*items.data()), items.size(), file) == items.size();
    };
    std::array<std::size_t, 2> counts{};
    if (!fill(counts))
        return std::nullopt;
    Band band{Indexed<MemberId, Member>(counts[0]), std::vector<Edge>(counts[1])};
    return fill(band.members) && fill(band.edges) ? std::optional(std::move(band)) : std::nullopt;
}

std::string Band::toDot() const {
    constexpr double pointsPerInch = 72;
    constexpr int pinWeight = 1000;
    // The members bring their own room. With a separation of one point, `minlen` along a row is a gap in points.
    std::string dot = R"(digraph { splines=none nodesep=0.02 node [shape=box fixedsize=true label=""])";
    Partition<MemberId> pieces(members.size());
    for (const MemberId id : members.ids())
        dot += fmt::format(" {} [width={:.4f}]", id.index(), (members[id].width - 1) / pointsPerInch);
    for (const MemberId id : members.ids()) {
        if (members[id].pinnedAt == 0)
            continue;
        const MemberId left(id.index() - 1);
        const int gap = members[id].pinnedAt - (members[left].width + members[id].width) / 2 + 1;
        dot += fmt::format(" subgraph pinned {{ rank=same {} -> {} [minlen={} weight={}] }}", left.index(), id.index(),
                           std::clamp(gap, 1, 30'000), pinWeight);
        pieces.join(left, id);
    }
    for (const Edge& edge : edges) {
        dot += fmt::format(" {} -> {} [weight={}]", edge.upper.index(), edge.lower.index(), edge.weight);
        pieces.join(edge.upper, edge.lower);
    }
    // Pieces that meet only outside the band would lose their rows, so each hangs from a hidden root.
    for (const MemberId id : members.ids())
        if (pieces.leaderOf(id) == id && pieces.sizeOf(id) < members.size())
            dot += fmt::format(" root -> {} [minlen={}]", id.index(), members[id].row + 1);
    return dot + " }";
}

} // namespace gs::views
