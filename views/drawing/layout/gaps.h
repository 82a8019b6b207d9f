#pragma once

#include "views/drawing/layout/metrics.h"
#include "views/drawing/layout/placement.h"

namespace gs::views {

/// A Gap is the space above a row, in which links change their x. From the top, it has the tracks on which links leave
/// for their lanes, the curves of the other links, the tracks on which links come from their lanes, and room for the
/// labels and arrowheads of those links.
struct Gap {
    static constexpr qreal trackPitch = 8;

    std::vector<LaneId> leaving;
    std::vector<LaneId> arriving;
    qreal top = 0;
    qreal curveHeight = 39;
    /// This is the room between the innermost lanes.
    Breadth free;
    /// This many nested scope boxes end at its top, and begin at its bottom.
    int closedScopes = 0;
    int openedScopes = 0;

    qreal tracksTop() const { return top + metrics::scopeFooter * closedScopes; }

    qreal curveTop() const {
        return tracksTop() + (leaving.empty() ? 0 : 6 + trackPitch * static_cast<qreal>(leaving.size()));
    }
    qreal curveBottom() const { return curveTop() + curveHeight; }
    qreal leavingY(LaneId lane) const { return tracksTop() + 12 + offsetOf(leaving, lane); }
    qreal arrivingY(LaneId lane) const { return curveBottom() + 2 + offsetOf(arriving, lane); }
    qreal bottom() const {
        return curveBottom() + metrics::scopeHeader * openedScopes +
               (arriving.empty() ? (openedScopes > 0 ? 1 : 9) : 20 + trackPitch * static_cast<qreal>(arriving.size()));
    }

private:
    static qreal offsetOf(const std::vector<LaneId>& tracks, LaneId lane) {
        return trackPitch * static_cast<qreal>(std::ranges::find(tracks, lane) - tracks.begin());
    }
};

using GapId = Id<Gap>;
/// There is one gap above each row, and one below the last.
using Gaps = Indexed<GapId, Gap>;

inline GapId gapAbove(Row row) {
    return GapId(static_cast<std::size_t>(row));
}

inline GapId gapBelow(Row row) {
    return gapAbove(row + 1);
}

/// A Crossing is a short link's way through one gap.
struct Crossing {
    LinkId link;
    GapId gap;
    qreal upperX = 0;
    qreal lowerX = 0;
};

} // namespace gs::views
