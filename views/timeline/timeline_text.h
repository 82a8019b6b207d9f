#pragma once

#include "views/timeline/timeline_rows.h"

namespace gs::views {

/// What a row says, from left to right.
struct TimelineText {
    QString number;
    QString title;
    QString subject;
    QString summary;
    /// Wrapped, below the rest.
    QString body;
    std::optional<Verdict> verdict;
};

TimelineText textOf(const Document& document, const TimelineRow& row);
} // namespace gs::views
