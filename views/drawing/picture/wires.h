#pragma once

#include "views/drawing/picture/scene.h"

#include <functional>

namespace gs::views {

/// A line to draw: a short link, one end of a long link, or a lane.
struct Wire {
    std::span<const QPointF> points;
    Mark mark = Mark::None;
    bool isLit = false;
    bool hasHead = false;
    bool isCable = false;

    const QColor& colourIn(const Scene& scene) const {
        return mark != Mark::None ? scene.toneOf(mark).strong : isLit ? scene.theme.accent.strong : scene.theme.edge;
    }
};

/// Those that can be seen, the plain ones first. What a thousand links share in a lane comes once.
void forEachWire(const Scene& scene, const std::function<void(const Wire&)>& draw);

} // namespace gs::views
