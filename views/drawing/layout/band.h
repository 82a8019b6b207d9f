#pragma once

#include "core/base/indexed.h"

#include <QByteArray>

#include <cstdio>
#include <optional>

namespace gs::views {

/// A Band is a few rows for Graphviz to order and place. It holds only numbers, relative to itself, so blocks that
/// repeat make equal bands.
struct Band {
    struct Member;
    using MemberId = Id<Member>;

    struct Member {
        std::int32_t row = 0;
        /// The width includes the room that the member wants on both sides.
        std::int32_t width = 0;
        /// If the band above has placed the member, this is its distance from the member before it. Otherwise it is 0.
        std::int32_t pinnedAt = 0;
    };

    struct Edge {
        MemberId upper;
        MemberId lower;
        /// The weight says how much it matters that the edge is straight.
        std::int32_t weight = 1;
    };

    /// The members are listed row by row.
    Indexed<MemberId, Member> members;
    std::vector<Edge> edges;

    /// These bytes go to the worker, and are also the key of the cache.
    QByteArray toBytes() const;
    /// `readFrom` returns nothing once the file has ended.
    static std::optional<Band> readFrom(std::FILE* file);
    /// The DOT text is one line, and is the same in any locale.
    std::string toDot() const;
};

/// A BandPlacement holds the centre of each member.
using BandPlacement = Indexed<Band::MemberId, std::int32_t>;

} // namespace gs::views
