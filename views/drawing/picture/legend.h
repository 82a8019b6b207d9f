#pragma once

#include "views/drawing/picture/scene.h"
#include "views/drawing/picture/surface.h"

namespace gs::views {

constexpr qreal legendHeight = 22;

qreal widthOf(const Legend& legend);

/// The legend is one line. Entries that do not fit into the frame are left out.
void drawLegend(Surface& surface, const Legend& legend, const Theme& theme, const QRectF& frame);

} // namespace gs::views
