#pragma once

#include "app/window/files.h"
#include "views/canvas/stage.h"

#include <QMainWindow>

namespace gs::app {

/// The window's menus, its toolbar and their keys.
class Actions : public QObject {
    Q_OBJECT

public:
    Actions(QMainWindow& window, views::Stage& stage, Files& files);

    /// Lets the View menu show and hide the panel.
    void addPanel(QDockWidget& dock);

private:
    using Condition = std::function<bool()>;

    QAction* add(QMenu& menu, const QString& text, const QKeySequence& key, std::function<void()> act,
                 Condition isEnabled = {});
    void addToToolBar(QAction* action, const QString& text);
    void buildFileMenu();
    void buildRunMenu();
    void buildViewMenu();
    void buildPassesMenu();
    void buildHelpMenu();
    void refresh();

    QMainWindow& _window;
    views::Stage& _stage;
    views::Document& _document;
    Files& _files;
    QToolBar* _toolBar;
    QMenu* _viewMenu = nullptr;
    std::vector<std::pair<QAction*, Condition>> _conditions;
};

} // namespace gs::app
