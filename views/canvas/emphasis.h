#pragma once

#include "views/canvas/tags.h"

namespace gs::views {

/// The diagram must be one of the document as it is now. Without a side, it is shown with both in one picture.
Emphasis emphasisOf(const Diagram& diagram, std::optional<Side> side, const Document& document,
                    std::span<const Selection> found, const Tags& tags);

/// These boxes stand, on that side of the change, for the selected node: it came from them, or it became them.
std::set<BoxId> counterpartsOfSelection(const Diagram& diagram, Side side, const Document& document);

} // namespace gs::views
