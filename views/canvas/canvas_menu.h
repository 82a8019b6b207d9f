#pragma once

#include "views/canvas/editing/editing.h"

class QMenu;

namespace gs::views {

/// This fills the canvas's context menu.
void fillForSelection(QMenu& menu, Editing& editing);

} // namespace gs::views
