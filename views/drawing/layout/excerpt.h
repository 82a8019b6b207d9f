#pragma once

#include "views/drawing/layout/diagram.h"

namespace gs::views {

/// This keeps the boxes that a step marks and their neighbours, and sets the rest of the whole diagram aside.
ExcerptPlan excerptAround(const Diagram& whole);

/// This sets the marked boxes aside too, on one side of the step or on both.
ExcerptPlan withChangeFolded(ExcerptPlan excerpt, const Diagram& whole, std::optional<Side> side);

} // namespace gs::views
