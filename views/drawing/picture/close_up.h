#pragma once

#include "views/drawing/picture/scene.h"
#include "views/drawing/picture/surface.h"

namespace gs::views {

/// Draws cards and links, with as much text as the detail asks for.
void drawCloseUp(Surface& surface, const Scene& scene, Detail detail);

/// With its curves and round corners.
QPainterPath pathThrough(std::span<const QPointF> points);

} // namespace gs::views
