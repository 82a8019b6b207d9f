#pragma once

#include "views/document/selection.h"
#include "views/drawing/layout/diagram.h"

// These functions map a place in a diagram to a selection, and back. An empty side means both sides.

namespace gs::views {

BoxId boxAt(const Diagram& diagram, QPointF point, std::optional<Side> side);
/// This finds a link whose track is within `reach` of the point, or whose label is there.
LinkId linkAt(const Diagram& diagram, QPointF point, qreal reach, std::optional<Side> side);
BoxId boxNearest(const Diagram& diagram, QPointF point, const std::function<bool(BoxId)>& isEligible);

Selection selectionOf(const Diagram& diagram, BoxId id, std::optional<Side> side);
/// This finds the box that is the selection, or has it folded inside. Among tensors, only inputs and outputs have a
/// box.
BoxId boxOf(const Diagram& diagram, const Selection& selection);
/// This finds the block whose scope box has its label at the point.
BlockId scopeLabelAt(const Diagram& diagram, QPointF point);

} // namespace gs::views
