#pragma once

#include "app/window/workspace_saver.h"

#include <QLockFile>

namespace gs::app {

/// Recovery keeps a copy of unsaved work for as long as the window lives, and offers those that a crash left behind.
class Recovery : public QObject {
    Q_OBJECT

public:
    Recovery(views::DiagramModel& diagramModel, WorkspaceSaver& saver, Dialogs& dialogs, FileTasks& fileTasks);
    ~Recovery() override;

    /// This offers the latest copy, if there is any. The others wait for the next start.
    void offer();
    bool isWriting() const { return _pause.isActive() || _writer.activeThreadCount() > 0; }

private:
    void writeCopy();
    void recover(const QString& path, const std::shared_ptr<QLockFile>& lock);

    views::DiagramModel& _diagramModel;
    WorkspaceSaver& _saver;
    Dialogs& _dialogs;
    FileTasks& _fileTasks;
    QString _copy;
    /// A copy whose lock is stale has lost its window.
    QLockFile _lock;
    QTimer _pause;
    /// The pool has one thread, so that files come and go in order.
    QThreadPool _writer;
};

} // namespace gs::app
