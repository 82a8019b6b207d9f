#include "app/window/actions.h"

#include "views/canvas/graph_view.h"
#include "views/canvas/picking.h"
#include "views/document/places.h"
#include "views/document/replanning.h"
#include "views/drawing/words.h"
#include "views/panels/search_field.h"
#include "views/panels/style.h"
#include "views/timeline/timeline_menus.h"

#include <QActionGroup>
#include <QApplication>
#include <QDockWidget>
#include <QInputDialog>
#include <QMenuBar>
#include <QMessageBox>
#include <QToolBar>

namespace gs::app {

namespace {

using Goal = views::Document::Goal;

/// A comparison with another file can be neither edited nor exported.
bool showsRun(const views::Document& document) {
    return document.isLoaded() && !document.branch().comparison;
}

} // namespace

Actions::Actions(QMainWindow& window, Targets targets)
    : _window(window), _to(targets), _document(targets.diagramModel.document()),
      _toolBar(window.addToolBar("Toolbar")) {
    _toolBar->setObjectName("toolbar");
    _toolBar->setMovable(false);
    _toolBar->toggleViewAction()->setVisible(false);
    buildFileMenu();
    buildEditMenu();
    buildRunMenu();
    buildViewMenu();
    buildPassesMenu();
    _to.classroom.fill(*_window.menuBar()->addMenu("&Learn"));
    buildHelpMenu();
    connect(&_document, &views::Document::moved, this, &Actions::refresh);
    connect(&_document, &views::Document::progressed, this, &Actions::refresh);
    connect(&_to.fileTasks, &FileTasks::activityChanged, this, &Actions::refresh);
    refresh();
}

void Actions::refresh() {
    _toolBar->setVisible(_document.isLoaded());
    for (const auto& [action, isEnabled] : _conditions)
        action->setEnabled(isEnabled());
}

QAction* Actions::add(QMenu& menu, const QString& text, const QKeySequence& key, std::function<void()> act,
                      Condition isEnabled) {
    QAction* action = menu.addAction(text, key, this, std::move(act));
    action->setObjectName(QString(text).remove('&').remove(u'…'));
    if (isEnabled)
        _conditions.emplace_back(action, std::move(isEnabled));
    return action;
}

void Actions::addToToolBar(QAction* action, const QString& text) {
    action->setIconText(text);
    action->setToolTip(action->objectName() + " (" + action->shortcut().toString(QKeySequence::NativeText) + ')');
    _toolBar->addAction(action);
}

void Actions::addPanel(QDockWidget& dock) {
    _viewMenu->addAction(dock.toggleViewAction());
    _conditions.emplace_back(dock.toggleViewAction(), [this] { return _document.isLoaded(); });
    refresh();
}

void Actions::addFocusKey(const QString& text, const QKeySequence& key, QWidget& target) {
    add(
        *_viewMenu, text, key, [&target] { target.setFocus(); }, [this] { return _document.isLoaded(); });
}

void Actions::buildFileMenu() {
    const Condition isLoaded = [this] { return _document.isLoaded(); };
    const Condition isRun = [this] { return showsRun(_document); };
    QMenu& menu = *_window.menuBar()->addMenu("&File");
    addToToolBar(add(menu, "&Open…", QKeySequence::Open, [this] { _to.opener.askToOpen(); }), "Open");
    QMenu* recent = menu.addMenu("Open &recent");
    connect(&menu, &QMenu::aboutToShow, recent, [recent] { recent->setEnabled(!Opener::recent().empty()); });
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : Opener::recent())
            recent->addAction(views::withoutMnemonics(views::qtName(path.toStdString(), 80)), this,
                              [this, path] { _to.opener.open(path); });
    });
    add(menu, "Open the &sample", {}, [this] { _to.opener.openSample(); });
    menu.addSeparator();
    add(
        menu, "Save &workspace", QKeySequence::Save, [this] { _to.saver.save(); }, isLoaded);
    add(
        menu, "Save workspace &as…", Qt::CTRL | Qt::SHIFT | Qt::Key_S, [this] { _to.saver.askWhereToSave(); },
        isLoaded);
    menu.addSeparator();
    add(
        menu, "&Compare…", {}, [this] { _to.opener.askToCompare(); }, isLoaded);
    menu.addSeparator();
    add(
        menu, "Load input &data…", {}, [this] { _to.opener.askForInputData(); }, isLoaded);
    add(
        menu, "Check with ra&ndom data", {}, [this] { views::replan::forgetFeed(_document); },
        [this] { return !_document.plan().options.feed.empty(); });
    menu.addSeparator();
    addToToolBar(add(
                     menu, "&Export…", Qt::CTRL | Qt::Key_E, [this] { _to.exporter.askToExport(); }, isRun),
                 "Export");
    add(
        menu, "Export p&icture…", {}, [this] { _to.extractor.askForPicture(); }, isLoaded);
    add(
        menu, "Copy as co&mmand", Qt::CTRL | Qt::SHIFT | Qt::Key_C, [this] { _to.exporter.copyCommand(); }, isRun);
    add(
        menu, "Save re&producer…", {}, [this] { _to.exporter.askForReproducer(); },
        [this, isRun] {
            return isRun() && _document.currentStep() && !_document.currentStep()->isSkipped &&
                   !_document.currentStep()->isEdit();
        });
    menu.addSeparator();
    add(menu, "&Quit", Qt::CTRL | Qt::Key_Q, [this] { _window.close(); });
    _toolBar->addSeparator();
}

void Actions::buildEditMenu() {
    QMenu& menu = *_window.menuBar()->addMenu("&Edit");
    add(
        menu, "Undo", QKeySequence::Undo, [this] { _document.undo(); }, [this] { return _document.canUndo(); });
    add(
        menu, "&Redo", {}, [this] { _document.redo(); }, [this] { return _document.canRedo(); })
        ->setShortcuts({Qt::CTRL | Qt::SHIFT | Qt::Key_Z, Qt::CTRL | Qt::Key_Y});
    menu.addSeparator();
    menu.addActions(_to.editing.actions());
}

void Actions::buildRunMenu() {
    QMenu& menu = *_window.menuBar()->addMenu("&Run");
    const Condition hasPast = [this] { return _document.currentStep() != nullptr; };
    const auto advance = [&](const QString& text, const QKeySequence& key, Goal goal, const QString& label) {
        QAction* action = add(
            menu, text, key, [this, goal] { _document.advance(goal); }, [this] { return _document.canAdvance(); });
        addToToolBar(action, label);
        return action;
    };
    addToToolBar(add(
                     menu, "Step &back", Qt::SHIFT | Qt::Key_F11, [this] { _document.stepBack(); }, hasPast),
                 "◀ Back");
    _toolBar->widgetForAction(advance("&Step", Qt::Key_F11, Goal::NextStep, "Step ▶"))->setObjectName("primary");
    advance("Step &over", Qt::Key_F10, Goal::PastGroup, "Step over");
    menu.addSeparator();
    advance("&Run", Qt::Key_F5, Goal::End, "Run");
    advance("Run to first &difference", Qt::CTRL | Qt::Key_F5, Goal::FirstDifference, "Run to first difference");
    const auto stop = [this] { _to.fileTasks.activity().isEmpty() ? _document.stop() : _to.fileTasks.cancel(); };
    add(menu, "S&top", Qt::SHIFT | Qt::Key_F5, stop,
        [this] { return _document.isWorking() || !_to.fileTasks.activity().isEmpty(); });
    add(
        menu, "Back to the ori&ginal", Qt::CTRL | Qt::SHIFT | Qt::Key_F5, [this] { _document.seek(StepNumber::None); },
        hasPast);
    addDebugging(menu);
}

void Actions::addDebugging(QMenu& menu) {
    const Condition isRun = [this] { return showsRun(_document); };
    const auto addCheck = [&](const QString& text, std::function<void()> toggle, const Condition& isChecked) {
        QAction* action = add(menu, text, {}, std::move(toggle), isRun);
        action->setCheckable(true);
        connect(&menu, &QMenu::aboutToShow, action, [action, isChecked] { action->setChecked(isChecked()); });
    };
    menu.addSeparator();
    add(
        menu, "S&kip or restore this step", Qt::Key_F8,
        [this] { views::replan::toggleStep(_document, _document.position()); },
        [this, isRun] { return isRun() && _document.currentStep(); });
    add(
        menu, "Toggle break&point", Qt::Key_F9,
        [this] { _document.toggleBreakpoint(views::breakpointOnSelection(_document)); }, isRun);
    addCheck(
        "Break on a &failed check", [this] { _document.toggleBreakpoint({views::FailedCheck{}}); },
        [this] { return _document.hasBreakpoint({views::FailedCheck{}}); });
    menu.addSeparator();
    addCheck(
        "&Check the numbers", [this] { views::replan::toggleChecks(_document); },
        [this] { return _document.plan().options.verifies; });
    add(
        menu, "To&lerance…", {}, [this] { askForTolerance(); }, isRun);
}

void Actions::askForTolerance() {
    auto* dialog = new QInputDialog(&_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle("Tolerance");
    dialog->setLabelText("The relative error to allow. Leave it empty for the default, 1e-4.");
    const std::optional<double> tolerance = _document.plan().options.check.tolerance;
    dialog->setTextValue(tolerance ? QString::number(*tolerance) : "");
    connect(dialog, &QInputDialog::textValueSelected, this, [this](const QString& text) {
        if (const Result<double> typed = cli::parseTolerance(text); typed || text.isEmpty())
            views::replan::setTolerance(_document, typed ? std::optional(*typed) : std::nullopt);
        else
            _to.fileTasks.complaint("The tolerance stays as it was", typed.error())();
    });
    dialog->open();
}

void Actions::buildViewMenu() {
    const Condition isLoaded = [this] { return _document.isLoaded(); };
    _viewMenu = _window.menuBar()->addMenu("&View");
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    _toolBar->addWidget(spacer);

    auto* modes = new QActionGroup(this);
    for (const auto& [text, key, mode] : {std::tuple("&Side by side", Qt::Key_1, views::ViewMode::SideBySide),
                                          {"&Overlay", Qt::Key_2, views::ViewMode::Overlay},
                                          {"&Graph", Qt::Key_3, views::ViewMode::Graph}}) {
        QAction* action = modes->addAction(add(
            *_viewMenu, text, Qt::CTRL | key, [this, chosen = mode] { _to.diagramModel.setMode(chosen); }, isLoaded));
        action->setCheckable(true);
        action->setChecked(mode == _to.diagramModel.mode());
        connect(&_to.diagramModel, &views::DiagramModel::diagramChanged, action,
                [this, action, own = mode] { action->setChecked(own == _to.diagramModel.mode()); });
        addToToolBar(action, action->objectName());
    }
    _viewMenu->addSeparator();
    add(
        *_viewMenu, "&All changes since the original", Qt::CTRL | Qt::Key_D,
        [this] { _document.showSpan(StepNumber::None, _document.position()); },
        [this] { return toCount(_document.position()) > 1; });
    _viewMenu->addSeparator();
    constexpr qreal zoomStep = 1.25;
    add(
        *_viewMenu, "Zoom &in", {}, [this] { _to.diagramModel.camera().zoomBy(zoomStep); }, isLoaded)
        ->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    add(
        *_viewMenu, "Zoom o&ut", QKeySequence::ZoomOut, [this] { _to.diagramModel.camera().zoomBy(1 / zoomStep); },
        isLoaded);
    add(
        *_viewMenu, "&Fit", Qt::CTRL | Qt::Key_0, [this] { _to.diagramModel.camera().fit(); }, isLoaded);
    _viewMenu->addSeparator();
    addFolding();
    _viewMenu->addSeparator();
    addSearching();
    _viewMenu->addSeparator();

    QMenu& themeMenu = *_viewMenu->addMenu("&Theme");
    auto* themes = new QActionGroup(this);
    for (const auto& [text, choice] : {std::pair("As the &system", views::ThemeChoice::System),
                                       {"&Light", views::ThemeChoice::Light},
                                       {"&Dark", views::ThemeChoice::Dark}}) {
        QAction* action =
            themes->addAction(add(themeMenu, text, {}, [chosen = choice] { views::chooseTheme(chosen); }));
        action->setCheckable(true);
        action->setChecked(choice == views::chosenTheme());
    }
}

void Actions::addFolding() {
    using Others = views::Folding::Others;
    views::DiagramModel& diagramModel = _to.diagramModel;
    const auto around = [&diagramModel] {
        return views::blockAround(diagramModel.diagram(), diagramModel.selectedBox());
    };
    add(
        *_viewMenu, "Fol&d", Qt::CTRL | Qt::Key_BracketLeft,
        [&diagramModel, around] { diagramModel.setFold(around(), views::Fold::Closed); },
        [around] { return static_cast<bool>(around()); });
    add(
        *_viewMenu, "U&nfold", Qt::CTRL | Qt::Key_BracketRight,
        [&diagramModel] { diagramModel.enter(diagramModel.selectedBox()); },
        [&diagramModel] {
            return diagramModel.selectedBox() && diagramModel.diagram().boxes[diagramModel.selectedBox()].block;
        });
    for (const auto& [text, key, all] :
         {std::tuple("Fold a&ll", QKeySequence(Qt::CTRL | Qt::Key_BraceLeft), Others::Closed),
          {"Unfold all", Qt::CTRL | Qt::Key_BraceRight, Others::Open},
          {"Fold large unrollings only", {}, Others::Automatic}})
        add(
            *_viewMenu, text, key, [&diagramModel, chosen = all] { diagramModel.foldAll(chosen); },
            [&diagramModel] { return !diagramModel.diagram().outline.blocks.empty(); });
    connect(&diagramModel, &views::DiagramModel::diagramChanged, this, &Actions::refresh);
    connect(&_document, &views::Document::selectionChanged, this, &Actions::refresh);
}

void Actions::addSearching() {
    using Way = views::Search::Way;
    views::Search& search = _to.diagramModel.search();
    auto* field = new views::SearchField(search, _document);
    _toolBar->addSeparator();
    _toolBar->addWidget(field);
    connect(field, &views::SearchField::dismissed, this,
            [this] { _window.findChild<views::GraphView*>()->setFocus(); });
    const Condition isLoaded = [this] { return _document.isLoaded(); };
    add(
        *_viewMenu, "S&earch", QKeySequence::Find,
        [field] {
            field->setFocus();
            field->selectAll();
        },
        isLoaded);
    add(
        *_viewMenu, "Ne&xt match", Qt::Key_F3, [&search] { search.go(Way::Next); }, isLoaded);
    add(
        *_viewMenu, "&Previous match", Qt::SHIFT | Qt::Key_F3, [&search] { search.go(Way::Previous); }, isLoaded);
}

void Actions::buildPassesMenu() {
    QMenu* menu = _window.menuBar()->addMenu("&Passes");
    _conditions.emplace_back(menu->menuAction(), [this] { return showsRun(_document); });
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        menu->clear();
        for (std::size_t index = 0; index < _document.plan().pipeline.size(); ++index)
            views::fillForPass(*menu->addMenu(views::qt(_document.plan().pipeline[index].pass->name)), _document,
                               index);
        menu->addSeparator();
        views::fillWithCatalog(*menu->addMenu("&Add a pass"), _to.findingsCache);
        menu->addAction("&Load rules…", &_to.ruleFiles, &RuleFiles::askToLoad);
    });
}

void Actions::buildHelpMenu() {
    add(*_window.menuBar()->addMenu("&Help"), "&About Graphstep", {}, [this] {
        QMessageBox* box = _to.fileTasks.messageBox(
            "Graphstep " GRAPHSTEP_VERSION,
            "A graph editor and pass debugger for neural networks. graphstep --help shows how to use it without a "
            "window.\n\n"
            "It is free software, under the MIT licence. It uses Qt (LGPL 3), Graphviz (EPL 1.0), Eigen (MPL 2.0), "
            "FlatBuffers (Apache 2.0), "
            "Protocol Buffers, libzip and xxHash (BSD), {fmt} and mimalloc (MIT), and tl::expected (CC0).");
        box->setIconPixmap(QApplication::windowIcon().pixmap(64));
        box->open();
    });
}

} // namespace gs::app
