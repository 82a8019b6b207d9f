#pragma once

#include "views/document/document.h"

namespace gs::views {

// More than one panel leads to these places in a run.

/// The breakpoint is on the selected node or pass, or else on the current step.
Breakpoint breakpointOnSelection(const Document& document);
/// This lets the pass change places with its neighbour, and selects it there.
void movePass(Document& document, std::size_t index, std::size_t neighbour);

/// This goes to the end of the run, and brings its Summary to the front.
void goToResult(Document& document);
/// The pass must have ended.
void showWholePass(Document& document, std::size_t index);

/// This finds the first node that runs the graph, as a While runs its body. The result is empty if none does.
NodeId callerOf(const Model& model, GraphId graph);
/// This goes to the node that runs the graph that is shown.
void leaveGraph(Document& document);

} // namespace gs::views
