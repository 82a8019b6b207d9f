#pragma once

#include "app/window/errands.h"
#include "views/inspector/pages.h"

namespace gs::app {

/// Saves a part of the document: a picture of the canvas, some operators, weights, or an attached file.
class Extractor : public QObject {
    Q_OBJECT

public:
    Extractor(views::Stage& stage, Errands& errands) : _stage(stage), _errands(errands) {}

    void askForPicture();
    void askToSaveModel(const Shared<Model>& model);
    void askToSave(const views::Offer& offer);

private:
    void savePicture(const QString& path);
    void save(const QString& path, std::function<Result<Saved>()> make);

    views::Stage& _stage;
    Errands& _errands;
};

} // namespace gs::app
