#pragma once

#include "views/canvas/camera.h"
#include "views/drawing/layout/diagram.h"

// These functions decide where the camera goes when a new diagram arrives.

namespace gs::views {

void showBeginning(Camera& camera, const Diagram& diagram);
/// This keeps one box where it is on the screen: `anchor` if that is in view, or else the one nearest to the middle.
void holdStill(Camera& camera, const Diagram& old, BoxId anchor, const Diagram& arrived);
/// This goes to what the step changed, or would have changed in `roles`, unless that is in view.
void followChange(Camera& camera, const Diagram& diagram, const Roles& roles, bool isSplit);

} // namespace gs::views
