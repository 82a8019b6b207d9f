#pragma once

#include "app/window/exporting.h"
#include "app/window/file_tasks.h"
#include "app/window/workspace_saver.h"

namespace gs::app {

/// Takes what is at the cursor out of the window: as a model, as a reproducer, or as a command.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(views::Document& document, FileTasks& fileTasks, WorkspaceSaver& saver)
        : _document(document), _fileTasks(fileTasks), _saver(saver) {}

    void askToExport();
    void askForReproducer();
    void copyCommand();

private:
    void copyWorkspaceCommand();
    void exportTo(const QString& path);
    void confirm(const QString& path, const Shared<PreparedExport>& prepared, const Step* failed);
    void write(const QString& path, const Shared<PreparedExport>& prepared);
    void saveReproducerIn(const QString& folder);

    views::Document& _document;
    FileTasks& _fileTasks;
    WorkspaceSaver& _saver;
};

} // namespace gs::app
