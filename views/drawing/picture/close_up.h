#pragma once

#include "views/drawing/picture/scene.h"
#include "views/drawing/picture/surface.h"

namespace gs::views {

/// A close-up shows cards and links, with as much text as the detail asks for.
void drawCloseUp(Surface& surface, const Scene& scene, Detail detail);

/// The path joins the points of a track, with its curves and round corners.
QPainterPath pathThrough(std::span<const QPointF> points);

} // namespace gs::views
