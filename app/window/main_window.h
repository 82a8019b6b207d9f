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
    views::Stage& stage() { return _stage; }
    views::Advisor& advisor() { return _advisor; }
    views::Placer& placer() { return _placer; }
    Errands& errands() { return _errands; }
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
    views::Advisor _advisor;
    views::Search _search{_document};
    views::Problems _problems{_document};
    views::Stage _stage{_advisor, _search, _problems, _placer};
    views::Editing _editing{_stage, *this};
    Errands _errands{*this};
    Keeper _keeper{_stage, _errands};
    Recovery _recovery{_stage, _keeper, _errands};
    Opener _opener{_editing, _errands, _keeper};
    SourceWatch _watch{_document, _opener, _errands};
    Exporter _exporter{_document, _errands, _keeper};
    Extractor _extractor{_stage, _errands};
    RuleFiles _ruleFiles{_document, _errands};
    learn::Classroom _classroom{_stage, _errands, std::bind_front(&MainWindow::openAnotherClassroom, this)};
    Actions _actions{
        *this, {_stage, _advisor, _editing, _errands, _keeper, _opener, _exporter, _extractor, _ruleFiles, _classroom}};
    std::optional<Docks> _docks;
    bool _mayClose = false;
};

} // namespace gs::app
