#pragma once

#include "views/inspector/pages.h"

namespace gs::views {

/// This describes the values that a computed tensor takes on the loaded data.
void addActivations(Page& page, InspectorContext& context, ValueId tensor);

} // namespace gs::views
