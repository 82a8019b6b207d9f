#include "app/window/rule_files.h"

#include "passes/catalog.h"
#include "views/document/replanning.h"
#include "views/drawing/words.h"

namespace gs::app {

RuleFiles::RuleFiles(views::Document& document, FileTasks& fileTasks) : _document(document), _fileTasks(fileTasks) {
    _quiet.setSingleShot(true);
    _quiet.setInterval(200);
    connect(&_quiet, &QTimer::timeout, this, &RuleFiles::reload);
    for (const auto changed : {&QFileSystemWatcher::fileChanged, &QFileSystemWatcher::directoryChanged})
        connect(&_watcher, changed, &_quiet, qOverload<>(&QTimer::start));
    connect(&document, &views::Document::replanned, this, &RuleFiles::watchThoseInUse);
}

void RuleFiles::askToLoad() {
    QFileDialog* dialog = _fileTasks.fileDialog("Load rules", {"Rules (*.gsrule)"});
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, &RuleFiles::load);
    dialog->open();
}

void RuleFiles::load(const QString& path) {
    const Result<const Pass*> pass = openOwnPass(pathOf(path));
    pass ? views::replan::takeRules(_document, **pass)
         : _fileTasks.complaint("The rules cannot be loaded", pass.error())();
}

void RuleFiles::watchThoseInUse() {
    for (const Pass* pass : _document.plan().ownPasses()) {
        if (const QFileInfo file(QFile::decodeName(pass->file.c_str())); file.exists()) {
            _seen.emplace(file.filePath(), file.lastModified());
            _watcher.addPaths({file.filePath(), file.path()});
        }
    }
}

void RuleFiles::reload() {
    watchThoseInUse();
    for (const Pass* old : _document.plan().ownPasses()) {
        const QFileInfo file(QFile::decodeName(old->file.c_str()));
        if (!file.exists() || std::exchange(_seen[file.filePath()], file.lastModified()) == file.lastModified())
            continue;
        const Result<const Pass*> pass = openOwnPass(old->file);
        if (pass && *pass != old)
            views::replan::takeRules(_document, **pass);
        Q_EMIT _fileTasks.told(pass ? "Reloaded " + fileNameOf(file.filePath()) + '.'
                                    : "Not reloaded: " + views::qt(pass.error().message).section('\n', 0, 0));
    }
}

} // namespace gs::app
