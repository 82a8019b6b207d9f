#pragma once

#include "views/drawing/layout/diagram.h"

namespace gs::views {

enum class Heading : std::uint8_t { Up, Down, Left, Right };

/// This finds the box that an arrow key leads to, and is empty at a dead end. Up and down follow the shortest edge.
/// Left and right go through the other edges of `fork`, where the last move up or down began, and then along the row.
BoxId walk(const Diagram& diagram, BoxId from, Heading heading, BoxId fork, std::optional<Side> side);

} // namespace gs::views
