#pragma once

#include "views/drawing/layout/panes.h"
#include "views/drawing/picture/scene.h"

namespace gs::views {

/// The result is the plain graph, for Graphviz to lay out. The panes need no layout of their own.
QByteArray dotOf(const Panes& panes, const Theme& theme);

} // namespace gs::views
