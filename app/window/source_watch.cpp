#include "app/window/source_watch.h"

#include "core/debugger/workspace/workspace_file.h"

#include <QPushButton>

namespace gs::app {

SourceWatch::SourceWatch(views::Document& document, Opener& opener, Dialogs& dialogs)
    : _document(document), _opener(opener), _dialogs(dialogs) {
    _quiet.setSingleShot(true);
    _quiet.setInterval(400);
    connect(&_quiet, &QTimer::timeout, this, &SourceWatch::offerReload);
    // A file that is replaced, and not written over, is a change to its folder.
    connect(&_watcher, &QFileSystemWatcher::directoryChanged, &_quiet, qOverload<>(&QTimer::start));
    connect(&_watcher, &QFileSystemWatcher::fileChanged, &_quiet, qOverload<>(&QTimer::start));
    connect(&document, &views::Document::loaded, this, [this] {
        for (const QString& watched : _watcher.files() + _watcher.directories())
            _watcher.removePath(watched);
        _path = workspace::hasWorkspaceSuffix(_document.file()) ? QString() : qtPath(_document.file());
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
    _offer = _dialogs.messageBox(
        _document.name() + " has changed on disk",
        "Reload it, and run the pipeline again? Your edits are made again as far as they still fit.");
    QPushButton* yes = _offer->addButton("&Reload", QMessageBox::AcceptRole);
    _offer->addButton("&Keep this one", QMessageBox::RejectRole);
    connect(yes, &QPushButton::clicked, this, &SourceWatch::reload, Qt::QueuedConnection);
    _offer->open();
}

void SourceWatch::reload() {
    RunRequest request{.plan = _document.plan()};
    // Numbers would mean other steps in the new model.
    request.plan.options.forgetStepsAfter(StepNumber::None);
    // Ids would mean other tensors, so the data is loaded anew, by name.
    for (const auto& [input, file] : request.plan.options.feedFiles)
        if (_document.original()->find(input))
            request.feeds.push_back((*_document.original())[input].name + '=' + file.string());
    request.labels = request.plan.options.dataSet.labels;
    request.plan.options.forgetData();
    _opener.reopen(_path, request);
}

} // namespace gs::app
