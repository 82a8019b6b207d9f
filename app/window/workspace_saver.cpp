#include "app/window/workspace_saver.h"

#include "core/debugger/workspace/workspace_file.h"

#include <QPushButton>

namespace gs::app {

WorkspaceSaver::WorkspaceSaver(views::DiagramModel& diagramModel, Dialogs& dialogs, FileTasks& fileTasks)
    : _diagramModel(diagramModel), _document(diagramModel.document()), _dialogs(dialogs), _fileTasks(fileTasks) {
    connect(&_document, &views::Document::revised, this, &WorkspaceSaver::changed);
    connect(&_document, &views::Document::loaded, this, [this] {
        _file = workspace::hasWorkspaceSuffix(_document.file()) ? std::optional(_document.file()) : std::nullopt;
        noteSaved(_document.revision());
    });
}

Workspace WorkspaceSaver::workspace() const {
    Workspace work = _document.workspace();
    work.viewpoint = _diagramModel.viewpoint();
    return work;
}

void WorkspaceSaver::noteSaved(std::optional<std::size_t> revision) {
    _savedRevision = revision;
    Q_EMIT changed();
}

void WorkspaceSaver::save(const std::function<void()>& then) {
    if (_file)
        saveAs(*_file, then);
    else
        askWhereToSave(then);
}

void WorkspaceSaver::askWhereToSave(const std::function<void()>& then) {
    QFileDialog* dialog = _dialogs.saveDialog("Save the workspace", {"Workspace (*.graphstep)"},
                                              QFileInfo(_document.name()).completeBaseName() + workspace::suffix);
    connect(dialog, &QFileDialog::fileSelected, this, [this, then](const QString& path) {
        if (workspace::hasWorkspaceSuffix(pathOf(path)))
            saveAs(pathOf(path), then);
        else
            _dialogs.complain("The workspace was not saved", {"Its name must end in .graphstep."});
    });
    dialog->open();
}

void WorkspaceSaver::saveAs(const std::filesystem::path& path, const std::function<void()>& then) {
    const QString name = fileNameOf(qtPath(path));
    const Shared<Workspace> saved = share(workspace());
    const auto announce = [=, this, revision = _document.revision()] {
        // A task that was ahead in the queue may have opened another model.
        if (_document.original() == saved->original) {
            _file = path;
            noteSaved(revision);
        }
        Q_EMIT savedAs(qtPath(path));
        Q_EMIT _fileTasks.told("Saved " + name + '.');
        then();
    };
    const auto work = [=](const std::stop_token& stop) -> Result<FileTasks::Delivery> {
        GS_CHECK(workspace::save(*saved, path, stop));
        return announce;
    };
    _fileTasks.add({FileTasks::Effect::Writes, "Saving " + name, "The workspace was not saved", work});
}

void WorkspaceSaver::confirmLeaving(const std::function<void()>& then) {
    if (!hasUnsavedWork())
        return then();
    QMessageBox* box = _dialogs.messageBox("Save your work on " + _document.name() + '?',
                                           "A workspace keeps the model, the pipeline, your edits and all steps.");
    QPushButton* keep = box->addButton(QMessageBox::Save);
    QPushButton* discard = box->addButton("&Discard", QMessageBox::DestructiveRole);
    box->addButton(QMessageBox::Cancel);
    box->setDefaultButton(keep);
    connect(keep, &QPushButton::clicked, this, std::bind_front(&WorkspaceSaver::save, this, then),
            Qt::QueuedConnection);
    connect(discard, &QPushButton::clicked, this, then, Qt::QueuedConnection);
    box->open();
}

} // namespace gs::app
