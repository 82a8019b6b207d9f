#pragma once

#include "views/drawing/picture/scene.h"

class QPainter;

namespace gs::views {

/// Among grey boxes, the few that are marked stand out.
enum class Tint : bool { ByFamily, Grey };

/// Draws boxes as patches of colour and links as hairlines, under the painter's transform, which may stretch.
void drawOverview(QPainter& painter, const Scene& scene, Tint tint = Tint::ByFamily);

/// Whichever of this and the close-up suits the painter's transform.
void drawScene(QPainter& painter, const Scene& scene);

} // namespace gs::views
