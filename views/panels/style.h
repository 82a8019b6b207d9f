#pragma once

#include <cstdint>

namespace gs::views {

enum class ThemeChoice : std::uint8_t { System, Light, Dark };

/// The choice is kept in the user's settings.
ThemeChoice chosenTheme();
void chooseTheme(ThemeChoice choice);

/// This restyles the whole application. Widgets that keep colours get a palette change event.
void applyTheme();

} // namespace gs::views
