#pragma once

#include <QIcon>

namespace gs::views {

enum class Icon : std::uint8_t {
    Open,
    Export,
    StepBack,
    Step,
    StepOver,
    Run,
    RunToDifference,
    Back,
    Forward,
    Search,
    Up,
    Down
};

/// The icon is a line drawing in the theme's colour of the moment, and is sharp at any scale.
QIcon iconOf(Icon icon);

} // namespace gs::views
