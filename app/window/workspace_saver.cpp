#include "app/window/workspace_saver.h"

#include "app/workspace/workspace_file.h"

#include <QPushButton>

namespace gs::app {

WorkspaceSaver::WorkspaceSaver(views::DiagramModel& diagramModel, FileTasks& fileTasks)
    : _diagramModel(diagramModel), _document(diagramModel.document()), _fileTasks(fileTasks) {
    connect(&_document, &views::Document::revised, this, &WorkspaceSaver::changed);
    connect(&_document, &views::Document::loaded, this, [this] {
        _file = workspace::isNamedSo(_document.file()) ? std::optional(_document.file()) : std::nullopt;
        noteSaved(_document.revision());
    });
}

views::Workspace WorkspaceSaver::workspace() const {
    views::Workspace work = _document.workspace();
    work.viewpoint = _diagramModel.viewpoint();
    return work;
}

void WorkspaceSaver::noteSaved(std::optional<std::size_t> revision) {
    _savedRevision = revision;
    Q_EMIT changed();
}

void WorkspaceSaver::save(const std::function<void()>& then) {
    _file ? saveAs(*_file, then) : askWhereToSave(then);
}

void WorkspaceSaver::askWhereToSave(const std::function<void()>& then) {
    QFileDialog* dialog = _fileTasks.saveDialog("Save the workspace", {"Workspace (*.graphstep)"},
                                                QFileInfo(_document.name()).completeBaseName() + workspace::suffix);
    connect(dialog, &QFileDialog::fileSelected, this, [this, then](const QString& path) {
        if (workspace::isNamedSo(pathOf(path)))
            saveAs(pathOf(path), then);
        else
            _fileTasks.complaint("The workspace was not saved", {"Its name must end in .graphstep."})();
    });
    dialog->open();
}

void WorkspaceSaver::saveAs(const std::filesystem::path& path, const std::function<void()>& then) {
    const QString name = QFile::decodeName(path.c_str());
    _fileTasks.begin("Saving " + fileNameOf(name),
                     [=, this, work = share(workspace()),
                      revision = _document.revision()](const std::stop_token&) -> FileTasks::Delivery {
                         if (const Result<void> saved = workspace::save(*work, path); !saved)
                             return _fileTasks.complaint("The workspace was not saved", saved.error());
                         return [=, this] {
                             _file = path;
                             noteSaved(revision);
                             Q_EMIT savedAs(name);
                             Q_EMIT _fileTasks.told("Saved " + fileNameOf(name) + '.');
                             then();
                         };
                     });
}

void WorkspaceSaver::confirmLeaving(const std::function<void()>& then) {
    if (!hasUnsavedWork())
        return then();
    QMessageBox* box = _fileTasks.messageBox("Save your work on " + _document.name() + '?',
                                             "A workspace keeps the model, the pipeline, your edits and all steps.");
    QPushButton* keep = box->addButton(QMessageBox::Save);
    QPushButton* discard = box->addButton("&Discard", QMessageBox::DestructiveRole);
    box->addButton(QMessageBox::Cancel);
    box->setDefaultButton(keep);
    connect(
        keep, &QPushButton::clicked, this, [this, then] { save(then); }, Qt::QueuedConnection);
    connect(discard, &QPushButton::clicked, this, then, Qt::QueuedConnection);
    box->open();
}

} // namespace gs::app
