#pragma once

#include "views/drawing/picture/scene.h"

#include <functional>

namespace gs::views {

/// A Wire is a line to draw: a short link, one end of a long link, or a lane.
struct Wire {
    std::span<const QPointF> points;
    Mark mark = Mark::None;
    bool isLit = false;
    bool hasHead = false;
    bool isCable = false;

    const QColor& colourIn(const Scene& scene) const {
        if (mark != Mark::None)
            return scene.toneOf(mark).strong;
        return isLit ? scene.theme.accent.strong : scene.theme.edge;
    }
};

/// `draw` gets the wires that can be seen, the plain ones first. A lane comes once, even if a thousand links share it.
void forEachWire(const Scene& scene, const std::function<void(const Wire&)>& draw);

} // namespace gs::views
