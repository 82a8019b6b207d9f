#pragma once

#include "app/cli/command.h"
#include "app/window/errands.h"
#include "views/document.h"

namespace gs::app {

/// Brings models and input data into the document.
class Opener : public QObject {
    Q_OBJECT

public:
    Opener(views::Document& document, Errands& errands) : _document(document), _errands(errands) {}

    void askToOpen();
    /// With the command's plan, feeds and second model, if it has any. Without passes, it gets suggested ones.
    void open(const QString& path, const cli::Command& command = {});
    void openSample();
    static QStringList recent();

    void askToCompare();
    void compareWith(const QString& path);

    void askForInputData();
    void loadInputData(const QStringList& paths);

private:
    void remember(const QString& path);

    views::Document& _document;
    Errands& _errands;
};

} // namespace gs::app
