#pragma once

#include "views/drawing/picture/scene.h"

namespace gs::views {

/// The result is the plain graph, for Graphviz to lay out. The diagram needs no layout of its own.
QByteArray dotOf(const Diagram& diagram, const Theme& theme);

} // namespace gs::views
