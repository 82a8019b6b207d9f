#pragma once

#include "app/window/errands.h"
#include "app/window/exporting.h"
#include "app/window/keeper.h"

namespace gs::app {

/// Takes what is at the cursor out of the window: as a model, as a reproducer, or as a command.
class Exporter : public QObject {
    Q_OBJECT

public:
    Exporter(views::Document& document, Errands& errands, Keeper& keeper)
        : _document(document), _errands(errands), _keeper(keeper) {}

    void askToExport();
    void askForReproducer();
    void copyCommand();

private:
    void copyWorkspaceCommand();
    void exportTo(const QString& path);
    void confirm(const QString& path, const Shared<PreparedExport>& prepared, const Step* failed);
    void write(const QString& path, const Shared<PreparedExport>& prepared);
    void saveReproducerIn(const QString& folder);

    views::Document& _document;
    Errands& _errands;
    Keeper& _keeper;
};

} // namespace gs::app
