#include "app/window/source_watch.h"

#include "app/workspace/workspace_file.h"

#include <QPushButton>

namespace gs::app {

SourceWatch::SourceWatch(views::Document& document, Opener& opener, FileTasks& fileTasks)
    : _document(document), _opener(opener), _fileTasks(fileTasks) {
    _quiet.setSingleShot(true);
    _quiet.setInterval(400);
    connect(&_quiet, &QTimer::timeout, this, &SourceWatch::offerReload);
    // A file that is replaced, and not written over, is a change to its folder.
    connect(&_watcher, &QFileSystemWatcher::directoryChanged, &_quiet, qOverload<>(&QTimer::start));
    connect(&_watcher, &QFileSystemWatcher::fileChanged, &_quiet, qOverload<>(&QTimer::start));
    connect(&document, &views::Document::loaded, this, [this] {
        for (const QString& watched : _watcher.files() + _watcher.directories())
            _watcher.removePath(watched);
        _path = workspace::isNamedSo(_document.file()) ? QString() : QFile::decodeName(_document.file().c_str());
        _seen = QFileInfo(_path).lastModified();
        if (!_path.isEmpty())
            _watcher.addPaths({_path, QFileInfo(_path).path()});
    });
}

void SourceWatch::offerReload() {
    const QFileInfo file(_path);
    if (!file.exists() || std::exchange(_seen, file.lastModified()) == file.lastModified())
        return;
    _watcher.addPath(_path);
    if (_offer)
        return;
    _offer = _fileTasks.messageBox(
        _document.name() + " has changed on disk",
        "Reload it, and run the pipeline again? Your edits are made again as far as they still fit.");
    QPushButton* reload = _offer->addButton("&Reload", QMessageBox::AcceptRole);
    _offer->addButton("&Keep this one", QMessageBox::RejectRole);
    connect(
        reload, &QPushButton::clicked, this,
        [this] {
            cli::Command command{.plan = _document.plan()};
            // Their numbers would mean other steps.
            command.plan.options.forgetStepsAfter(StepNumber::None);
            _opener.open(_path, command);
        },
        Qt::QueuedConnection);
    _offer->open();
}

} // namespace gs::app
