#pragma once

#include "views/drawing/picture/scene.h"

class QPainter;

namespace gs::views {

/// Among grey boxes, the few that are marked stand out.
enum class Tint : bool { Coloured, Grey };

/// An overview shows boxes as patches of colour and links as hairlines. The painter's transform may stretch it.
void drawOverview(QPainter& painter, const Scene& scene, Tint tint = Tint::Coloured);

/// `drawScene` draws the overview or the close-up, whichever suits the painter's transform.
void drawScene(QPainter& painter, const Scene& scene);

} // namespace gs::views
