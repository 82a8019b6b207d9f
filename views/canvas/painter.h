#pragma once

#include "views/canvas/tags.h"
#include "views/layout/diagram.h"

class QPainter;

namespace gs::views {

struct PaintOptions {
    /// Nothing for both sides, one over the other.
    std::optional<Side> side;
    /// The part of the diagram that can be seen.
    QRectF visible;
    qreal zoom = 1;
    std::optional<std::size_t> selected;
    Tags tags;
};

/// The card that the box shows on that side, if any.
const Card* cardShown(const Box& box, std::optional<Side> side);

void paintDiagram(QPainter& painter, const Diagram& diagram, const PaintOptions& options);

} // namespace gs::views
