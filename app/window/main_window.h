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
    Files& files() { return _files; }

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
    views::Stage _stage{_document, _placer};
    Files _files{_document, *this};
    Actions _actions{*this, _stage, _files};
};

} // namespace gs::app
