#pragma once

#include "core/debugger/folding.h"

namespace gs::views {

enum class ViewMode : std::uint8_t { SideBySide, Overlay, Graph };

/// How the user looks at a document.
struct Viewpoint {
    ViewMode mode = ViewMode::SideBySide;
    Folding folding;
    GraphId graph;
    /// The middle of the view, in the diagram.
    double x = 0;
    double y = 0;
    double zoom = 1;
};

} // namespace gs::views
