#include "app/window/extractor.h"

#include "core/debugger/export.h"
#include "core/formats/disk.h"
#include "core/formats/files.h"
#include "views/drawing/picture/picture.h"
#include "views/drawing/words.h"

#include <QRegularExpression>

namespace gs::app {
namespace {

/// The result has no separator, does not begin with a dot, and keeps the name's end.
QString harmlessFileName(std::string_view name) {
    static const QRegularExpression odd("[^A-Za-z0-9_.-]+");
    static const QRegularExpression oddStart("^[._-]+");
    return views::qt(name).replace(odd, "_").right(80).remove(oddStart);
}

} // namespace

void Extractor::askForPicture() {
    QFileDialog* dialog = _dialogs.saveDialog("Export a picture of the graph as it is shown",
                                              {"SVG (*.svg)", "PNG (*.png)", "PDF (*.pdf)", "Graphviz (*.dot)"},
                                              QFileInfo(_diagramModel.document().name()).completeBaseName() + ".svg");
    connect(dialog, &QFileDialog::fileSelected, this, &Extractor::savePicture);
    dialog->open();
}

void Extractor::savePicture(const QString& path) {
    save(path, [path, panes = _diagramModel.panes(), theme = views::theme()] {
        return views::pictureFormatFor(pathOf(path)).and_then([&](views::PictureFormat format) {
            return views::pictureOf(panes, format, theme);
        });
    });
}

void Extractor::askToSaveModel(const Shared<Model>& model) {
    QFileDialog* dialog =
        _dialogs.modelSaveDialog("Extract " + views::qt(formatCount(model->nodeCount(), "operator")) + " as a model",
                                 _diagramModel.document(), "_part");
    connect(dialog, &QFileDialog::fileSelected, this, [this, model](const QString& path) {
        save(path, [path, model] {
            return formatFor(pathOf(path)).and_then([&](Format format) {
                return exportModel(*model, format, Provenance::Rewritten, {}, pathOf(path));
            });
        });
    });
    dialog->open();
}

void Extractor::askToSave(const views::Offer& offer) {
    QFileDialog* dialog = _dialogs.saveDialog("Save as a file", {"All files (*)"}, harmlessFileName(offer.name));
    connect(dialog, &QFileDialog::fileSelected, this, [this, offer](const QString& path) {
        save(path, [offer] { return offer.contents().map([](Pieces pieces) { return Saved{std::move(pieces)}; }); });
    });
    dialog->open();
}

void Extractor::save(const QString& path, std::function<Result<Saved>()> make) {
    const QString name = fileNameOf(path);
    const auto announce = [this, name](const Notices& notices) {
        for (const std::string& notice : notices)
            _dialogs.messageBox("Wrote " + name, views::qt(notice))->open();
        Q_EMIT _fileTasks.told("Wrote " + name + '.');
    };
    const auto work = [path, announce,
                       make = std::move(make)](const std::stop_token& stop) -> Result<FileTasks::Delivery> {
        GS_TRY(saved, make());
        GS_CHECK(saveExport(pathOf(path), saved, stop));
        return std::bind_front(announce, saved.notices);
    };
    _fileTasks.add({FileTasks::Effect::Writes, "Writing " + name, name + " was not written", work});
}

} // namespace gs::app
