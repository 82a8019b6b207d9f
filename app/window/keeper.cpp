#include "app/window/keeper.h"

#include "app/workspace/workspace_file.h"

#include <QPushButton>

namespace gs::app {

Keeper::Keeper(views::Stage& stage, Errands& errands) : _stage(stage), _document(stage.document()), _errands(errands) {
    connect(&_document, &views::Document::revised, this, &Keeper::changed);
    connect(&_document, &views::Document::loaded, this, [this] {
        _file = workspace::isNamedSo(_document.file()) ? std::optional(_document.file()) : std::nullopt;
        noteSaved(_document.revision());
    });
}

views::Workspace Keeper::workspace() const {
    views::Workspace work = _document.workspace();
    work.viewpoint = _stage.viewpoint();
    return work;
}

void Keeper::noteSaved(std::optional<std::size_t> revision) {
    _savedRevision = revision;
    Q_EMIT changed();
}

void Keeper::save(const std::function<void()>& then) {
    _file ? saveAs(*_file, then) : askWhereToSave(then);
}

void Keeper::askWhereToSave(const std::function<void()>& then) {
    QFileDialog* dialog = _errands.saveDialog("Save the workspace", {"Workspace (*.graphstep)"},
                                              QFileInfo(_document.name()).completeBaseName() + workspace::suffix);
    connect(dialog, &QFileDialog::fileSelected, this, [this, then](const QString& path) {
        if (workspace::isNamedSo(pathOf(path)))
            saveAs(pathOf(path), then);
        else
            _errands.complaint("The workspace was not saved", {"Its name must end in .graphstep."})();
    });
    dialog->open();
}

void Keeper::saveAs(const std::filesystem::path& path, const std::function<void()>& then) {
    const QString name = QFile::decodeName(path.c_str());
    _errands.begin("Saving " + fileNameOf(name),
                   [=, this, work = share(workspace()),
                    revision = _document.revision()](const std::stop_token&) -> Errands::Delivery {
                       if (const Result<void> saved = workspace::save(*work, path); !saved)
                           return _errands.complaint("The workspace was not saved", saved.error());
                       return [=, this] {
                           _file = path;
                           noteSaved(revision);
                           Q_EMIT savedAs(name);
                           Q_EMIT _errands.told("Saved " + fileNameOf(name) + '.');
                           then();
                       };
                   });
}

void Keeper::confirmLeaving(const std::function<void()>& then) {
    if (!hasUnsavedWork())
        return then();
    QMessageBox* box = _errands.messageBox("Save your work on " + _document.name() + '?',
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
