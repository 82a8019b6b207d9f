#pragma once

#include "app/cli/command.h"
#include "app/window/workspace_saver.h"
#include "views/canvas/editing/editing.h"

namespace gs::app {

/// Brings models, workspaces and input data into the document.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(views::Editing& editing, FileTasks& fileTasks, WorkspaceSaver& saver);

    void askToOpen();
    /// With the command's plan, feeds and second model, if it has any. Without passes, it gets suggested ones.
    void open(const QString& path, const cli::Command& command = {});
    void openSample();
    static QStringList recent();

    void askToCompare();
    void compareWith(const QString& path);

    void askForInputData();
    void loadInputData(const QStringList& paths);
    void askForValues(ValueId constant);

private:
    void load(const QString& path, const cli::Command& command);
    void show(const views::Workspace& opened, const QString& path, const cli::Command& command);
    void remember(const QString& path);

    views::Editing& _editing;
    views::Document& _document;
    FileTasks& _fileTasks;
    WorkspaceSaver& _saver;
};

} // namespace gs::app
