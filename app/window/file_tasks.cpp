#include "app/window/file_tasks.h"

#include "views/drawing/words.h"

namespace gs::app {

std::filesystem::path pathOf(const QString& path) {
    return QFile::encodeName(QFileInfo(path).absoluteFilePath()).toStdString();
}

QString fileNameOf(const QString& path) {
    return views::qtName(pathOf(path).filename().string());
}

QString modelNameFor(const views::Document& document, const QString& ending) {
    return QFileInfo(document.name()).completeBaseName() + ending +
           (document.format() == Format::Circle ? ".circle" : ".tflite");
}

void FileTasks::begin(const QString& activity, std::function<Delivery(const std::stop_token&)> work) {
    _activity = activity;
    Q_EMIT activityChanged();
    _job.start([this, work = std::move(work)](const views::Job::Link& link) {
        link.post([this, deliver = work(link.stop())] {
            cancel();
            deliver();
        });
    });
}

void FileTasks::cancel() {
    _job.cancel();
    _activity.clear();
    Q_EMIT activityChanged();
}

QFileDialog* FileTasks::fileDialog(const QString& title, const QStringList& filters) {
    auto* dialog = new QFileDialog(&_window, title, _folder);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setNameFilters(filters);
    return dialog;
}

QFileDialog* FileTasks::saveDialog(const QString& title, const QStringList& filters, const QString& suggestedName) {
    QFileDialog* dialog = fileDialog(title, filters);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    const QString suffix = QFileInfo(suggestedName).suffix();
    dialog->selectNameFilter(filters.filter("*." + suffix + ')').value(0, filters[0]));
    dialog->setDefaultSuffix(suffix);
    dialog->selectFile(suggestedName);
    connect(dialog, &QFileDialog::filterSelected, dialog,
            [dialog](const QString& filter) { dialog->setDefaultSuffix(filter.section('.', 1).remove(')')); });
    return dialog;
}

QFileDialog* FileTasks::modelSaveDialog(const QString& title, const views::Document& document, const QString& ending) {
    return saveDialog(title, {"TFLite (*.tflite)", "Circle (*.circle)", "Text form (*.gsir)"},
                      modelNameFor(document, ending));
}

QMessageBox* FileTasks::messageBox(const QString& headline, const QString& text) {
    auto* box = new QMessageBox(QMessageBox::NoIcon, "Graphstep", {}, QMessageBox::NoButton, &_window);
    box->setAttribute(Qt::WA_DeleteOnClose);
    box->setTextFormat(Qt::RichText);
    box->setTextInteractionFlags(Qt::TextSelectableByMouse);
    box->setText("<b>" + headline.toHtmlEscaped() + "</b><p style='white-space:pre-wrap'>" + text.toHtmlEscaped() +
                 "</p>");
    return box;
}

FileTasks::Delivery FileTasks::complaint(const QString& headline, const Error& cause) {
    return [=, this] { messageBox(headline, views::qt(cause.message))->open(); };
}

} // namespace gs::app
