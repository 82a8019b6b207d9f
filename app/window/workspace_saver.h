#pragma once

#include "app/window/dialogs.h"
#include "app/window/file_tasks.h"
#include "views/canvas/diagram_model.h"

namespace gs::app {

/// The WorkspaceSaver saves the workspace, and knows whether there is work to lose.
class WorkspaceSaver : public QObject {
    Q_OBJECT

public:
    WorkspaceSaver(views::DiagramModel& diagramModel, Dialogs& dialogs, FileTasks& fileTasks);

    Workspace workspace() const;
    const std::optional<std::filesystem::path>& file() const { return _file; }
    bool hasUnsavedWork() const { return !_document.isForStudy() && _savedRevision != _document.revision(); }
    /// This is for work that was loaded from no file of the user's.
    void markUnsaved() { noteSaved({}); }

    // `then` runs only if the work was saved, or the user let it go.
    void save(const std::function<void()>& then = [] {});
    void askWhereToSave(const std::function<void()>& then = [] {});
    void confirmLeaving(const std::function<void()>& then);

Q_SIGNALS:
    /// This is emitted when the workspace gets another file, and when work becomes saved or unsaved.
    void changed();
    void savedAs(const QString& path);

private:
    void saveAs(const std::filesystem::path& path, const std::function<void()>& then);
    void noteSaved(std::optional<std::size_t> revision);

    views::DiagramModel& _diagramModel;
    views::Document& _document;
    Dialogs& _dialogs;
    FileTasks& _fileTasks;
    std::optional<std::filesystem::path> _file;
    std::optional<std::size_t> _savedRevision = 0;
};

} // namespace gs::app
