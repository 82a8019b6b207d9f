#pragma once

#include "app/window/opener.h"

#include <QFileSystemWatcher>
#include <QPointer>

namespace gs::app {

/// Offers to reload the model, and to run the pipeline again, when its file changes.
class SourceWatch : public QObject {
    Q_OBJECT

public:
    SourceWatch(views::Document& document, Opener& opener, FileTasks& fileTasks);

private:
    void offerReload();

    views::Document& _document;
    Opener& _opener;
    FileTasks& _fileTasks;
    QString _path;
    QDateTime _seen;
    QFileSystemWatcher _watcher;
    /// A converter takes its time to write.
    QTimer _quiet;
    QPointer<QMessageBox> _offer;
};

} // namespace gs::app
