#pragma once

#include "app/window/actions.h"
#include "app/window/docks.h"
#include "app/window/recovery.h"
#include "app/window/source_watch.h"

namespace gs::app {

/// The MainWindow builds the panels, and connects them to one document.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `layoutProgram` is a Graphstep executable, which serves as the layout worker.
    MainWindow(PassRegistry& registry, const QString& layoutProgram);
    ~MainWindow() override;

    views::Document& document() { return _document; }
    views::DiagramModel& diagramModel() { return _diagramModel; }
    views::Editing& editing() { return _editing; }
    views::FindingsCache& findingsCache() { return _findingsCache; }
    views::Placer& placer() { return _placer; }
    FileTasks& fileTasks() { return _fileTasks; }
    Recovery& recovery() { return _recovery; }
    Classroom& classroom() { return _classroom; }
    Opener& opener() { return _opener; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void showTitle();
    void closeIfWritesAreDone();
    QWidget* buildStartPage();
    QWidget* buildWorkArea();
    QWidget* buildNavigator();
    MainWindow& openAnotherWindow() const;

    QString _layoutProgram;
    views::Document _document;
    views::Placer _placer;
    views::Analyses _analyses{_document};
    views::FindingsCache _findingsCache{_document};
    views::Search _search{_document};
    views::Problems _problems{_document};
    views::DiagramModel _diagramModel{_findingsCache, _analyses, _search, _problems, _placer};
    views::Editing _editing{_diagramModel, *this};
    Dialogs _dialogs{*this};
    FileTasks _fileTasks;
    WorkspaceSaver _saver{_diagramModel, _dialogs, _fileTasks};
    Recovery _recovery{_diagramModel, _saver, _dialogs, _fileTasks};
    Opener _opener{_editing, _dialogs, _fileTasks, _saver};
    SourceWatch _watch{_document, _opener, _dialogs};
    Exporter _exporter{_document, _dialogs, _fileTasks, _saver};
    Extractor _extractor{_diagramModel, _dialogs, _fileTasks};
    RuleFiles _ruleFiles{_document, _dialogs};
    Classroom _classroom{_diagramModel, _dialogs, [this]() -> Classroom& { return openAnotherWindow()._classroom; }};
    Actions _actions{*this,
                     {_diagramModel, _editing, _dialogs, _fileTasks, _saver, _opener, _exporter, _extractor, _ruleFiles,
                      _classroom}};
    std::optional<Docks> _docks;
    bool _mayClose = false;
    bool _closesAfterWrites = false;
};

} // namespace gs::app
