#pragma once

#include "app/window/dialogs.h"
#include "views/canvas/diagram_model.h"

#include <QMenu>

namespace gs::app {

/// The TargetMenu chooses what the model has to fit: none, a built-in target, or the user's file.
class TargetMenu : public QMenu {
    Q_OBJECT

public:
    TargetMenu(views::DiagramModel& diagramModel, Dialogs& dialogs, QWidget* parent);

    /// The word is the name of a built-in target, or a path.
    void choose(const std::string& word);

private:
    void askForFile();
    void showChoice();

    views::DiagramModel& _diagramModel;
    Dialogs& _dialogs;
    /// The choices go by the origins of their targets. The empty one is for none.
    std::map<std::string, QAction*> _choices;
    QAction* _own;
};

} // namespace gs::app
