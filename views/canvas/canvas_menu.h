#pragma once

#include "views/canvas/stage.h"

class QMenu;

namespace gs::views {

/// The canvas's context menu.
void fillForSelection(QMenu& menu, Stage& stage);

} // namespace gs::views
