#pragma once

#include "core/debugger/colouring.h"
#include "core/debugger/folding.h"

namespace gs {

enum class ViewMode : std::uint8_t { SideBySide, Overlay, Graph };

/// A Viewpoint is how the user looks at a workspace.
struct Viewpoint {
    ViewMode mode = ViewMode::SideBySide;
    Folding folding;
    GraphId graph;
    /// This is the middle of the view, in the diagram.
    double x = 0;
    double y = 0;
    double zoom = 1;
    Colouring colouring = Colouring::Family;
    bool showsNames = false;
    /// With the cursor at the end, this tells the result from the last step.
    bool showsResult = false;
};

} // namespace gs
