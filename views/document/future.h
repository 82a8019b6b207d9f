#pragma once

#include "core/diff/distinctions.h"
#include "core/rewrite/plan.h"
#include "core/rewrite/timeline.h"

#include <QString>

namespace gs::views {

/// Another file, seen as one step from the original.
struct Comparison {
    Step step;
    /// With their nodes in the second model as the step's patch has them.
    std::vector<diff::Distinction> distinctions;
};

/// A plan, and as much of its run as is known. Changing the plan makes a new future, and the old one stays.
struct Branch {
    /// The change that made it, in words.
    QString label;
    Plan plan;
    std::vector<Timeline::Point> line;
    /// Of the passes that have ended.
    std::vector<PassResult> results;
    /// Once all passes have ended and the whole model is checked.
    std::optional<Verdict> verdict;
    /// If this is set, the future is no run of its plan.
    Shared<Comparison> comparison;
    /// A further edit carries it on, so it is not listed. Undo still leads there.
    bool isSuperseded = false;
};

} // namespace gs::views
