#pragma once

#include "app/window/classroom.h"
#include "app/window/exporter.h"
#include "app/window/extractor.h"
#include "app/window/opener.h"
#include "app/window/rule_files.h"
#include "app/window/target_menu.h"
#include "app/window/tool_bar.h"
#include "views/canvas/diagram_model.h"
#include "views/document/trail.h"

#include <QMainWindow>

namespace gs::app {

/// Actions builds the window's menus and its toolbar, and gives them their keys.
class Actions : public QObject {
    Q_OBJECT

public:
    struct Targets {
        views::DiagramModel& diagramModel;
        views::Editing& editing;
        Dialogs& dialogs;
        FileTasks& fileTasks;
        WorkspaceSaver& saver;
        Opener& opener;
        Exporter& exporter;
        Extractor& extractor;
        RuleFiles& ruleFiles;
        Classroom& classroom;
    };

    Actions(QMainWindow& window, Targets targets);

    QAction& exportAction() const { return *_export; }
    QAction& copyCommandAction() const { return *_copyCommand; }
    TargetMenu& targetMenu() const { return *_targetMenu; }

    /// This lets the View menu show and hide the panel.
    void addPanel(QDockWidget& dock);
    void addFocusKey(const QString& text, const QKeySequence& key, QWidget& target);

private:
    using Condition = std::function<bool()>;

    /// An Item describes one entry of a menu.
    struct Item {
        QString text;
        QList<QKeySequence> keys;
        /// An item without this condition is always enabled.
        Condition isEnabled;
        std::function<void()> act;
    };

    /// A Limit is a number that the checks go by, and that the user may leave empty.
    struct Limit {
        QString title;
        QString explanation;
        std::optional<double> value;
        Result<double> (*parse)(std::string_view);
        void (*set)(Debugger&, std::optional<double>);
    };

    QAction* add(QMenu& menu, Item item);
    void addCheck(QMenu& menu, Item item, const Condition& isChecked);

    void buildFileMenu();
    void addRecentFiles(QMenu& menu);
    void addExporting(QMenu& menu);
    void buildEditMenu();
    void buildRunMenu();
    void addDebugging(QMenu& menu);
    void buildViewMenu();
    void addModes();
    void addZooming();
    void addColourings();
    void addFolding(QMenu& menu);
    void addFindingTheWay();
    void addSearching();
    void addThemes();
    void buildPassesMenu();
    void buildHelpMenu();
    void askForLimit(const Limit& limit);
    void refresh();

    QMainWindow& _window;
    Targets _to;
    views::Document& _document;
    views::Trail _trail{_document};
    ToolBar* _toolBar;
    TargetMenu* _targetMenu;
    QAction* _export = nullptr;
    QAction* _copyCommand = nullptr;
    QMenu* _viewMenu = nullptr;
    std::vector<std::pair<QAction*, Condition>> _conditions;
    Condition _isLoaded = [this] { return _document.isLoaded(); };
    /// A comparison with another file can be neither edited nor exported.
    Condition _showsRun = [this] { return _document.isLoaded() && !_document.comparison(); };
};

} // namespace gs::app
