#pragma once

#include "app/window/actions.h"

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
    Opener& opener() { return _opener; }

protected:
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void closeEvent(QCloseEvent* event) override;

private:
    QWidget* buildStartPage();
    QWidget* buildWorkArea();
    QDockWidget* addDock(const QString& title, std::initializer_list<QWidget*> contents, Qt::DockWidgetArea area);

    views::Document _document;
    views::Placer _placer;
    views::Advisor _advisor;
    views::Search _search{_document};
    views::Stage _stage{_advisor, _search, _placer};
    Errands _errands{*this};
    Opener _opener{_document, _errands};
    Exporter _exporter{_document, _errands};
    Extractor _extractor{_stage, _errands};
    Actions _actions{*this, {_stage, _advisor, _errands, _opener, _exporter, _extractor}};
};

} // namespace gs::app
