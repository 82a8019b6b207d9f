#pragma once

#include "views/document/document.h"

#include <QFileDialog>
#include <QMessageBox>

#include <filesystem>

namespace gs::app {

std::filesystem::path pathOf(const QString& path);
/// Safe to show.
QString fileNameOf(const QString& path);
/// The document's, with an ending such as "_part", in a format that can hold it.
QString modelNameFor(const views::Document& document, const QString& ending);

/// Work on files, one piece at a time and off the GUI thread, with the dialogs around it.
class FileTasks : public QObject {
    Q_OBJECT

public:
    /// What is done with the work's result, on the GUI thread.
    using Delivery = std::function<void()>;

    explicit FileTasks(QWidget& window) : _window(window) {}

    void begin(const QString& activity, std::function<Delivery(const std::stop_token&)> work);
    /// What is under way, in words. Empty if nothing is.
    const QString& activity() const { return _activity; }
    void cancel();

    // The dialogs are not open yet, and delete themselves.
    QFileDialog* fileDialog(const QString& title, const QStringList& filters);
    /// A filter is spelled as "PNG (*.png)". The chosen one gives a name without a suffix its own.
    QFileDialog* saveDialog(const QString& title, const QStringList& filters, const QString& suggestedName);
    QFileDialog* modelSaveDialog(const QString& title, const views::Document& document, const QString& ending);
    QMessageBox* messageBox(const QString& headline, const QString& text);
    Delivery complaint(const QString& headline, const Error& cause);
    void startDialogsIn(const QString& folder) { _folder = folder; }

Q_SIGNALS:
    void activityChanged();
    /// Good news, in one line.
    void told(const QString& message);

private:
    QWidget& _window;
    QString _folder;
    QString _activity;
    views::Job _job;
};

} // namespace gs::app
