#pragma once

#include "views/document/selection.h"
#include "views/drawing/layout/diagram.h"

// From a place in a diagram to what is selected there, and back. A side of nothing means both.

namespace gs::views {

BoxId boxAt(const Diagram& diagram, QPointF point, std::optional<Side> side);
/// One whose track is within `reach`, or whose label is there.
LinkId linkAt(const Diagram& diagram, QPointF point, qreal reach, std::optional<Side> side);
BoxId boxNearest(const Diagram& diagram, QPointF point, const std::function<bool(BoxId)>& isEligible);

Selection selectionOf(const Diagram& diagram, BoxId id, std::optional<Side> side);
/// The box that is the selection or has it folded inside. Of tensors, only inputs and outputs have one.
BoxId boxOf(const Diagram& diagram, const Selection& selection);
/// The innermost block that the box is a part of.
BlockId blockAround(const Diagram& diagram, BoxId id);

} // namespace gs::views
