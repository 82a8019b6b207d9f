#pragma once

#include "views/drawing/layout/diagram.h"

namespace gs::views {

enum class Heading : std::uint8_t { Up, Down, Left, Right };

/// Where an arrow key leads. Up and down follow the shortest edge. Left and right go through the other edges of `fork`,
/// the box where the last move up or down began, and past those along the row. Empty at a dead end.
BoxId walk(const Diagram& diagram, BoxId from, Heading heading, BoxId fork, std::optional<Side> side);

} // namespace gs::views
