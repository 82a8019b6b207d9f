#pragma once

#include "app/window/exporting.h"
#include "views/document.h"

#include <QFileDialog>

namespace gs::app {

/// Opens and exports the document's model off the GUI thread, with the dialogs that go with that.
class Files : public QObject {
    Q_OBJECT

public:
    Files(views::Document& document, QWidget& window) : _document(document), _window(window) {}

    void askToOpen();
    /// `feeds` are as `--feed` takes them.
    void open(const QString& path, std::vector<std::string> feeds = {});
    void openSample();
    static QStringList recent();

    void askForInputData();
    /// A file goes to the input that it is named after, or else to the first one that it fits and that has none yet.
    void loadInputData(const QStringList& paths);

    void askToExport();
    void exportTo(const QString& path);

    /// What is under way, in words. Empty if nothing is.
    const QString& activity() const { return _activity; }
    void cancel();

Q_SIGNALS:
    void activityChanged();
    void recentChanged();
    /// Good news, in one line.
    void told(const QString& message);

private:
    void begin(const QString& activity, std::function<std::function<void()>(const std::stop_token&)> work);
    void load(const QString& name, std::function<Result<Opened>()> read, std::vector<std::string> feeds,
              const QString& path);
    void confirmExport(const QString& path, const Shared<PreparedExport>& prepared, const Step* failed);
    void write(const QString& path, const Shared<PreparedExport>& prepared);
    QFileDialog* fileDialog(const QString& title, const QStringList& filters);
    void complain(const QString& what, const Error& cause);
    void mention(const QString& what, const Notices& notices);

    views::Document& _document;
    QWidget& _window;
    QString _folder;
    QString _activity;
    views::Job _job;
};

} // namespace gs::app
