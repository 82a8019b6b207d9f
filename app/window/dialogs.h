#pragma once

#include "views/document/document.h"

#include <QFileDialog>
#include <QMessageBox>

#include <filesystem>

namespace gs::app {

std::filesystem::path pathOf(const QString& path);
QString qtPath(const std::filesystem::path& path);
/// The result is safe to show.
QString fileNameOf(const QString& path);
/// The result is the document's name with an ending such as "_part", in a format that can hold the model.
QString modelNameFor(const views::Document& document, const QString& ending);

/// Dialogs makes the window's file dialogs and message boxes. Each is returned unopened, and deletes itself.
class Dialogs {
public:
    explicit Dialogs(QWidget& window) : _window(window) {}

    QFileDialog* openDialog(const QString& title, const QStringList& filters);
    QFileDialog* modelOpenDialog(const QString& title);
    /// A filter is spelled as "PNG (*.png)". A name that is typed without a suffix gets that of the chosen filter.
    QFileDialog* saveDialog(const QString& title, const QStringList& filters, const QString& suggestedName);
    QFileDialog* modelSaveDialog(const QString& title, const views::Document& document, const QString& ending);
    void startIn(const QString& folder) { _folder = folder; }

    QMessageBox* messageBox(const QString& headline, const QString& text);
    /// This opens a message box at once.
    void complain(const QString& headline, const Error& cause);

private:
    QWidget& _window;
    QString _folder;
};

} // namespace gs::app
