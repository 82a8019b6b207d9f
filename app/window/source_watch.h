#pragma once

#include "app/window/opener.h"

#include <QFileSystemWatcher>
#include <QPointer>

namespace gs::app {

/// The SourceWatch offers to reload the model, and to run the pipeline again, when its file changes.
class SourceWatch : public QObject {
    Q_OBJECT

public:
    SourceWatch(views::Document& document, Opener& opener, Dialogs& dialogs);

private:
    void offerReload();
    void reload();

    views::Document& _document;
    Opener& _opener;
    Dialogs& _dialogs;
    QString _path;
    QDateTime _seen;
    QFileSystemWatcher _watcher;
    /// The offer waits for this timer, since a converter takes its time to write.
    QTimer _quiet;
    QPointer<QMessageBox> _offer;
};

} // namespace gs::app
