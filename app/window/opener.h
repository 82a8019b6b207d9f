#pragma once

#include "app/window/workspace_saver.h"
#include "core/debugger/colouring.h"
#include "core/debugger/feeding.h"
#include "core/debugger/request.h"
#include "views/canvas/editing/editing.h"
#include "views/panels/sample_card.h"

namespace gs::app {

/// An OpenRequest says what is to be done with a model once it is open.
struct OpenRequest {
    /// A model for which this asks no passes gets the suggested ones.
    RunRequest run;
    std::optional<std::filesystem::path> comparedFile;
    std::optional<Colouring> colouring;
};

/// The Opener brings models, workspaces and input data into the document.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(views::Editing& editing, Dialogs& dialogs, FileTasks& fileTasks, WorkspaceSaver& saver);

    void askToOpen();
    void open(const QString& path, const OpenRequest& request = {}) { openFile(pathOf(path), request); }
    /// A QString cannot hold a name that is not UTF-8.
    void openFile(const std::filesystem::path& path, const OpenRequest& request);
    /// Work that is open stays so, and the file gets a window of its own.
    void openBeside(const QString& path, const OpenRequest& request = {});
    /// This opens the file in place of the model that is shown, and keeps the colouring.
    void reopen(const QString& path, const RunRequest& run);
    void openSample(const views::Sample& sample);
    static QStringList recentFiles();

    void askToCompare();
    void compareWith(const QString& path) { compareWithFile(pathOf(path)); }

    void askForInputData();
    void askForDataFolder();
    void loadInputData(const QStringList& paths);
    void askForLabels();
    void loadLabels(const QString& path);
    void askForValues(ValueId constant);

Q_SIGNALS:
    /// The function is to be called at once, with the opener of a new window.
    void anotherWindowWanted(const std::function<void(gs::app::Opener&)>& fill);

private:
    enum class Destination : bool { ThisWindow, NewWindow };
    void compareWithFile(const std::filesystem::path& path);
    void load(const std::filesystem::path& path, const OpenRequest& request, Destination destination);
    void show(const Workspace& opened, const std::filesystem::path& path, const OpenRequest& request);
    void remember(const QString& path);
    /// A comparison that is shown is made again, with the new data.
    void useData(const LoadedFeed& feed, const QString& label);
    void loadValues(ValueId constant, const QString& path);
    /// This delivers a task's result only if the document still has the model that the task was meant for.
    FileTasks::Delivery ifStillOpen(const Shared<Model>& original, FileTasks::Delivery deliver);

    views::Editing& _editing;
    views::Document& _document;
    Dialogs& _dialogs;
    FileTasks& _fileTasks;
    WorkspaceSaver& _saver;
    std::filesystem::path _comparedFile;
};

} // namespace gs::app
