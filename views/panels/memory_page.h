#pragma once

#include "views/document/analyses.h"

#include <QWidget>

namespace gs::views {

/// The page has the live bytes along the graph, and beside them the arena with the tensors at its peak.
QWidget* makeMemoryPage(Analyses& analyses);

} // namespace gs::views
