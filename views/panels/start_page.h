#pragma once

#include <QWidget>

class QVBoxLayout;

namespace gs::views {

/// The StartPage is what the window shows until a model is open.
class StartPage : public QWidget {
    Q_OBJECT

public:
    StartPage();

    void addRecentFiles(const QStringList& paths);
    /// Each action becomes a link. The links stand in a column of their own.
    void addLearning(const QList<QAction*>& actions);

Q_SIGNALS:
    void openWanted();
    void sampleWanted();
    void fileWanted(const QString& path);

private:
    QVBoxLayout* _recent;
    QVBoxLayout* _learning;
};

} // namespace gs::views
