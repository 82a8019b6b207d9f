#pragma once

#include "app/window/errands.h"
#include "views/canvas/stage.h"

#include <QStatusBar>

namespace gs::app {

/// The model in a few words, and whatever work is under way.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(views::Stage& stage, Errands& errands);
};

} // namespace gs::app
