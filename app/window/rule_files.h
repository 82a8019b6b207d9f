#pragma once

#include "app/window/file_tasks.h"

#include <QFileSystemWatcher>

namespace gs::app {

/// Loads the user's rules into the pipeline, and again whenever their file changes.
class RuleFiles : public QObject {
    Q_OBJECT

public:
    RuleFiles(views::Document& document, FileTasks& fileTasks);

    void askToLoad();
    void load(const QString& path);

private:
    void watchThoseInUse();
    void reload();

    views::Document& _document;
    FileTasks& _fileTasks;
    QFileSystemWatcher _watcher;
    /// When each was last read.
    std::map<QString, QDateTime> _seen;
    /// An editor may save in several steps.
    QTimer _quiet;
};

} // namespace gs::app
