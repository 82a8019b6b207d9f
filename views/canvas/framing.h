#pragma once

#include "views/canvas/camera.h"
#include "views/drawing/layout/panes.h"

// These functions decide where the camera goes when new diagrams arrive.

namespace gs::views {

void showBeginning(Camera& camera, const Panes& panes);
/// This keeps one box of each canvas where it is on the screen: `anchor` if that is in view after the step, or else the
/// one nearest to the middle.
void holdStill(Camera& camera, const Panes& old, BoxId anchor, const Panes& arrived);
/// This goes to what the step changed, or would have changed in `roles`, unless that is in view.
void followChange(Camera& camera, const Panes& panes, const Roles& roles);
/// This brings all of an open block into view, or its top if its titles could not be read then.
void showBlock(Camera& camera, const Diagram& diagram, BlockId block, Side side);
/// The canvas of that side alone goes to the boxes, unless one of them is in view.
void showAlone(Camera& camera, const Diagram& diagram, const std::set<BoxId>& boxes, Side side);

} // namespace gs::views
