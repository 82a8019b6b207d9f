#pragma once

#include "app/window/dialogs.h"
#include "app/window/file_tasks.h"
#include "views/inspector/pages.h"

namespace gs::app {

/// The Extractor saves a part of the document: a picture of the canvas, some operators, weights, or an attached file.
class Extractor : public QObject {
    Q_OBJECT

public:
    Extractor(views::DiagramModel& diagramModel, Dialogs& dialogs, FileTasks& fileTasks)
        : _diagramModel(diagramModel), _dialogs(dialogs), _fileTasks(fileTasks) {}

    void askForPicture();
    void askToSaveModel(const Shared<Model>& model);
    void askToSave(const views::Offer& offer);

private:
    void savePicture(const QString& path);
    void save(const QString& path, std::function<Result<Saved>()> make);

    views::DiagramModel& _diagramModel;
    Dialogs& _dialogs;
    FileTasks& _fileTasks;
};

} // namespace gs::app
