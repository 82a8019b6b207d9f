#pragma once

#include "views/editing/editing.h"

class QMenu;

namespace gs::views {

/// The canvas's context menu.
void fillForSelection(QMenu& menu, Editing& editing);

} // namespace gs::views
