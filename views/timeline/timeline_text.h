#pragma once

#include "views/timeline/timeline_rows.h"

namespace gs::views {

/// A TimelineText is what a row says, from left to right.
struct TimelineText {
    QString number;
    QString title;
    QString subject;
    QString summary;
    /// The body is wrapped, and stands below the rest.
    QString body;
    std::optional<Verdict> verdict;
    /// This name from the model stands in the place of the subject, and is shortened to the room that there is.
    std::string name;
    std::size_t misses = 0;
};

TimelineText textOf(const Document& document, const TimelineRow& row);
} // namespace gs::views
