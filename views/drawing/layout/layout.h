#pragma once

#include "views/drawing/layout/diagram.h"
#include "views/drawing/layout/placer.h"

#include <stop_token>

namespace gs::views {

/// `layOut` gives every box its place and every link its track, unless it is stopped. docs/layout.md has the method.
void layOut(Diagram& diagram, Placer& placer, const std::stop_token& stop = {});

} // namespace gs::views
