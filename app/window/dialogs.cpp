#include "app/window/dialogs.h"

#include "core/debugger/workspace/workspace_file.h"
#include "core/formats/registry.h"
#include "views/drawing/words.h"

namespace gs::app {

using views::qt;

std::filesystem::path pathOf(const QString& path) {
    return QFile::encodeName(QFileInfo(path).absoluteFilePath()).toStdString();
}

QString qtPath(const std::filesystem::path& path) {
    return QFile::decodeName(path.c_str());
}

QString fileNameOf(const QString& path) {
    return views::qtName(pathOf(path).filename().string());
}

QString modelNameFor(const views::Document& document, const QString& ending) {
    return QFileInfo(document.name()).completeBaseName() + ending + qt(info(document.exportFormat()).extensions[0]);
}

QFileDialog* Dialogs::openDialog(const QString& title, const QStringList& filters) {
    auto* dialog = new QFileDialog(&_window, title, _folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    dialog->setNameFilters(filters);
    return dialog;
}

QFileDialog* Dialogs::modelOpenDialog(const QString& title) {
    QString patterns;
    for (const FileFormat& format : fileFormats())
        for (const std::string_view extension : format.extensions)
            if (!format.isOnlyWritten)
                patterns += '*' + qt(extension) + ' ';
    return openDialog(title, {"Models and workspaces (" + patterns + '*' + workspace::suffix + ')', "All files (*)"});
}

QFileDialog* Dialogs::saveDialog(const QString& title, const QStringList& filters, const QString& suggestedName) {
    QFileDialog* dialog = openDialog(title, filters);
    dialog->setFileMode(QFileDialog::AnyFile);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const QString suffix = QFileInfo(suggestedName).suffix();
    dialog->selectNameFilter(filters.filter("*." + suffix + ')').value(0, filters[0]));
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(suggestedName);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog,
                     [dialog](const QString& filter) { dialog->setDefaultSuffix(filter.section('.', 1).remove(')')); });
    return dialog;
}

QFileDialog* Dialogs::modelSaveDialog(const QString& title, const views::Document& document, const QString& ending) {
    QStringList filters;
    for (const FileFormat& format : fileFormats())
        if (format.write)
            filters.append(QString("%1 (*%2)").arg(qt(format.title), qt(format.extensions[0])));
    return saveDialog(title, filters, modelNameFor(document, ending));
}

QMessageBox* Dialogs::messageBox(const QString& headline, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, "Graphstep", {}, QMessageBox::NoButton, &_window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::RichText);
    box->setTextInteractionFlags(Qt::TextSelectableByMouse);
    box->setText("<b>" + headline.toHtmlEscaped() + "</b><p style='white-space:pre-wrap'>" + text.toHtmlEscaped() +
                 "</p>");
    return box;
}

void Dialogs::complain(const QString& headline, const Error& cause) {
    messageBox(headline, qt(cause.message))->open();
}

} // namespace gs::app
