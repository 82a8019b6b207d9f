#include "app/window/rule_files.h"

#include "core/debugger/replanning.h"
#include "views/drawing/words.h"

namespace gs::app {

RuleFiles::RuleFiles(views::Document& document, Dialogs& dialogs) : _document(document), _dialogs(dialogs) {
    _quiet.setSingleShot(true);
    _quiet.setInterval(200);
    connect(&_quiet, &QTimer::timeout, this, &RuleFiles::reload);
    for (const auto changed : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
        connect(&_watcher, changed, &_quiet, qOverload<>(&QTimer::start));
    connect(&document, &views::Document::replanned, this, &RuleFiles::watchThoseInUse);
}

void RuleFiles::askToLoad() {
    QFileDialog* dialog = _dialogs.openDialog("Load rules", {"Rules (*.gsrule)"});

    connect(dialog, &QFileDialog::fileSelected, this, &RuleFiles::load);
    dialog->open();
}

void RuleFiles::load(const QString& path) {
    if (const Result<const Pass*> pass = _document.registry().openOwnPass(pathOf(path)))
        replan::takeRules(_document, **pass);
    else
        _dialogs.complain("The rules cannot be loaded", pass.error());
}

void RuleFiles::watchThoseInUse() {
    for (const Pass* pass : _document.plan().ownPasses()) {
        if (const QFileInfo file(qtPath(pass->file)); file.exists()) {
            _seen.emplace(file.filePath(), file.lastModified());
            _watcher.addPaths({file.filePath(), file.path()});
        }
    }
}

void RuleFiles::reload() {
    watchThoseInUse();
    for (const Pass* old : _document.plan().ownPasses()) {
        const QFileInfo file(qtPath(old->file));
        if (!file.exists() || std::exchange(_seen[file.filePath()], file.lastModified()) == file.lastModified())
            continue;
        const Result<const Pass*> pass = _document.registry().openOwnPass(old->file);
        if (pass && *pass != old)
            replan::takeRules(_document, **pass);
        Q_EMIT _document.told(pass ? "Reloaded " + fileNameOf(file.filePath()) + '.'
                                   : "Not reloaded: " + views::qt(pass.error().message).section('\n', 0, 0));
    }
}

} // namespace gs::app
