#pragma once

#include "views/document.h"

namespace gs::views {

// Places in a run that more than one panel leads to.

/// On the selected node or pass, or else on the current step.
Breakpoint breakpointOnSelection(const Document& document);
/// The pass must have ended.
void showWholePass(Document& document, std::size_t index);

} // namespace gs::views
