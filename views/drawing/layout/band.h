#pragma once

#include "core/base/indexed.h"

#include <QByteArray>

#include <cstdio>
#include <optional>

namespace gs::views {

/// A few rows for Graphviz to order and place. It has only numbers, relative to itself, so blocks that repeat are
/// equal.
struct Band {
    struct Member;
    using MemberId = Id<Member>;

    struct Member {
        std::int32_t row = 0;
        /// With the room that it wants on both sides.
        std::int32_t width = 0;
        /// For one that the band above has placed: its distance from the member before it. Otherwise 0.
        std::int32_t pinnedAt = 0;
    };

    struct Edge {
        MemberId upper;
        MemberId lower;
        /// How much it matters that the edge is straight.
        std::int32_t weight = 1;
    };

    /// Row by row.
    Indexed<MemberId, Member> members;
    std::vector<Edge> edges;

    /// For the worker, and as the key of the cache.
    QByteArray encoded() const;
    /// Nothing once the file has ended.
    static std::optional<Band> readFrom(std::FILE* file);
    /// On one line, in any locale.
    std::string toDot() const;
};

/// The centre of each member.
using BandPlacement = Indexed<Band::MemberId, std::int32_t>;

} // namespace gs::views
