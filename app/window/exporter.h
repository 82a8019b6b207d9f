#pragma once

#include "app/window/workspace_saver.h"
#include "core/debugger/export.h"

namespace gs::app {

/// The Exporter takes what is at the cursor out of the window: as a model, as a reproducer, or as a command.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(views::Document& document, Dialogs& dialogs, FileTasks& fileTasks, WorkspaceSaver& saver)
        : _document(document), _dialogs(dialogs), _fileTasks(fileTasks), _saver(saver) {}

    void askToExport();
    void askForReproducer();
    void copyCommand();

private:
    void exportResult();
    void askWhereToExport();
    void askForFile();
    void copyWorkspaceCommand();
    void exportTo(const QString& path);
    void confirm(const QString& path, const Shared<PreparedExport>& prepared);
    void confirmMisfits(const QString& path, const Shared<PreparedExport>& prepared);
    void write(const QString& path, const Shared<PreparedExport>& prepared);
    void announce(const QString& path, const PreparedExport& prepared);
    void saveReproducerIn(const QString& folder);

    views::Document& _document;
    Dialogs& _dialogs;
    FileTasks& _fileTasks;
    WorkspaceSaver& _saver;
};

} // namespace gs::app
