#pragma once

#include "app/window/dialogs.h"

#include <QFileSystemWatcher>

namespace gs::app {

/// RuleFiles loads the user's rules into the pipeline, and again whenever their file changes.
class RuleFiles : public QObject {
    Q_OBJECT

public:
    RuleFiles(views::Document& document, Dialogs& dialogs);

    void askToLoad();
    void load(const QString& path);

private:
    void watchThoseInUse();
    void reload();

    views::Document& _document;
    Dialogs& _dialogs;
    QFileSystemWatcher _watcher;
    /// Each file has the time of the version that was read last.
    std::map<QString, QDateTime> _seen;
    /// A reload waits for this timer, since an editor may save in several steps.
    QTimer _quiet;
};

} // namespace gs::app
