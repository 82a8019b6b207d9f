#pragma once

#include "views/layout/placement.h"

namespace gs::views {

/// Gives every box its place and every link its path. If Graphviz fails or is too slow, the rows are plain.
void layOut(Diagram& diagram, Placer& placer, const std::stop_token& stop = {});

/// The same at once, and without Graphviz.
void sketch(Diagram& diagram);

} // namespace gs::views
