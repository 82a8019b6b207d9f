#pragma once

#include "views/canvas/tags.h"

namespace gs::views {

/// The diagram must be one of the document as it is now.
Emphasis emphasisOf(const Diagram& diagram, const Document& document, std::span<const Selection> found,
                    const Tags& tags);

} // namespace gs::views
