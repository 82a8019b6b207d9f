#pragma once

#include "app/window/file_tasks.h"
#include "views/canvas/diagram_model.h"

#include <QStatusBar>

namespace gs::app {

/// The StatusBar shows the model in a few words, and whatever work is under way.
class StatusBar : public QStatusBar {
    Q_OBJECT

public:
    StatusBar(views::DiagramModel& diagramModel, FileTasks& fileTasks);
};

} // namespace gs::app
