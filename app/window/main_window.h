#pragma once

#include "app/window/actions.h"
#include "app/window/docks.h"
#include "app/window/recovery.h"
#include "app/window/source_watch.h"

namespace gs::app {

/// Builds the panels, and connects them to one document.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    /// `layoutProgram` is a Graphstep executable, which serves as the layout worker.
    explicit MainWindow(const QString& layoutProgram);
    ~MainWindow() override;

    views::Document& document() { return _document; }
    views::DiagramModel& diagramModel() { return _diagramModel; }
    views::FindingsCache& findingsCache() { return _findingsCache; }
    views::Placer& placer() { return _placer; }
    FileTasks& fileTasks() { return _fileTasks; }
    Recovery& recovery() { return _recovery; }
    learn::Classroom& classroom() { return _classroom; }
    Opener& opener() { return _opener; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    void showTitle();
    QWidget* buildStartPage();
    QWidget* buildWorkArea();
    learn::Classroom& openAnotherClassroom() const;

    QString _layoutProgram;
    views::Document _document;
    views::Placer _placer;
    views::FindingsCache _findingsCache;
    views::Search _search{_document};
    views::Problems _problems{_document};
    views::DiagramModel _diagramModel{_findingsCache, _search, _problems, _placer};
    views::Editing _editing{_diagramModel, *this};
    FileTasks _fileTasks{*this};
    WorkspaceSaver _saver{_diagramModel, _fileTasks};
    Recovery _recovery{_diagramModel, _saver, _fileTasks};
    Opener _opener{_editing, _fileTasks, _saver};
    SourceWatch _watch{_document, _opener, _fileTasks};
    Exporter _exporter{_document, _fileTasks, _saver};
    Extractor _extractor{_diagramModel, _fileTasks};
    RuleFiles _ruleFiles{_document, _fileTasks};
    learn::Classroom _classroom{_diagramModel, _fileTasks, std::bind_front(&MainWindow::openAnotherClassroom, this)};
    Actions _actions{*this,
                     {_diagramModel, _findingsCache, _editing, _fileTasks, _saver, _opener, _exporter, _extractor,
                      _ruleFiles, _classroom}};
    std::optional<Docks> _docks;
    bool _mayClose = false;
};

} // namespace gs::app
