#pragma once

#include "app/window/classroom.h"
#include "app/window/exporter.h"
#include "app/window/extractor.h"
#include "app/window/opener.h"
#include "app/window/rule_files.h"
#include "views/canvas/diagram_model.h"

#include <QMainWindow>

namespace gs::app {

/// The window's menus, its toolbar and their keys.
class Actions : public QObject {
    Q_OBJECT

public:
    struct Targets {
        views::DiagramModel& diagramModel;
        views::FindingsCache& findingsCache;
        views::Editing& editing;
        FileTasks& fileTasks;
        WorkspaceSaver& saver;
        Opener& opener;
        Exporter& exporter;
        Extractor& extractor;
        RuleFiles& ruleFiles;
        learn::Classroom& classroom;
    };

    Actions(QMainWindow& window, Targets targets);

    /// Lets the View menu show and hide the panel.
    void addPanel(QDockWidget& dock);
    void addFocusKey(const QString& text, const QKeySequence& key, QWidget& target);

private:
    using Condition = std::function<bool()>;

    QAction* add(QMenu& menu, const QString& text, const QKeySequence& key, std::function<void()> act,
                 Condition isEnabled = {});
    void addToToolBar(QAction* action, const QString& text);
    void buildFileMenu();
    void buildEditMenu();
    void buildRunMenu();
    void addDebugging(QMenu& menu);
    void buildViewMenu();
    void addFolding();
    void addSearching();
    void buildPassesMenu();
    void buildHelpMenu();
    void askForTolerance();
    void refresh();

    QMainWindow& _window;
    Targets _to;
    views::Document& _document;
    QToolBar* _toolBar;
    QMenu* _viewMenu = nullptr;
    std::vector<std::pair<QAction*, Condition>> _conditions;
};

} // namespace gs::app
