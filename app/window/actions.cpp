#include "app/window/actions.h"

#include "passes/catalog.h"
#include "views/panels/graph_choice.h"
#include "views/theme.h"
#include "views/words.h"

#include <QActionGroup>
#include <QDockWidget>
#include <QMenuBar>
#include <QMessageBox>
#include <QSettings>
#include <QToolBar>

namespace gs::app {

using Goal = views::Document::Goal;

Actions::Actions(QMainWindow& window, views::Stage& stage, Files& files)
    : _window(window), _stage(stage), _document(stage.document()), _files(files),
      _toolBar(window.addToolBar("Toolbar")) {
    _toolBar->setObjectName("toolbar");
    _toolBar->setMovable(false);
    _toolBar->toggleViewAction()->setVisible(false);
    buildFileMenu();
    buildRunMenu();
    buildViewMenu();
    buildPassesMenu();
    buildHelpMenu();
    connect(&_document, &views::Document::moved, this, &Actions::refresh);
    connect(&_document, &views::Document::progressed, this, &Actions::refresh);
    connect(&files, &Files::activityChanged, this, &Actions::refresh);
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

void Actions::buildFileMenu() {
    const Condition isLoaded = [this] { return _document.isLoaded(); };
    QMenu& menu = *_window.menuBar()->addMenu("&File");
    addToToolBar(add(menu, "&Open…", QKeySequence::Open, [this] { _files.askToOpen(); }), "Open");
    QMenu* recent = menu.addMenu("Open &recent");
    _conditions.emplace_back(recent->menuAction(), [] { return !Files::recent().empty(); });
    connect(&_files, &Files::recentChanged, this, &Actions::refresh);
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : Files::recent())
            recent->addAction(views::withoutMnemonics(views::qtName(path.toStdString(), 80)), this,
                              [this, path] { _files.open(path); });
    });
    add(menu, "Open the &sample", {}, [this] { _files.openSample(); });
    menu.addSeparator();
    add(
        menu, "Load input &data…", {}, [this] { _files.askForInputData(); }, isLoaded);
    const auto forgetFeed = [this] {
        RunOptions options = _document.options();
        options.feed.clear();
        _document.setOptions(std::move(options));
    };
    add(menu, "Check with ra&ndom data", {}, forgetFeed, [this] { return !_document.options().feed.empty(); });
    menu.addSeparator();
    addToToolBar(add(
                     menu, "&Export…", Qt::CTRL | Qt::Key_E, [this] { _files.askToExport(); }, isLoaded),
                 "Export");
    menu.addSeparator();
    add(menu, "&Quit", Qt::CTRL | Qt::Key_Q, [this] { _window.close(); });
    _toolBar->addSeparator();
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
    const auto stop = [this] { _files.activity().isEmpty() ? _document.stop() : _files.cancel(); };
    add(menu, "S&top", Qt::SHIFT | Qt::Key_F5, stop,
        [this] { return _document.isWorking() || !_files.activity().isEmpty(); });
    add(
        menu, "Back to the ori&ginal", Qt::CTRL | Qt::SHIFT | Qt::Key_F5, [this] { _document.seek(StepNumber::None); },
        hasPast);
}

void Actions::buildViewMenu() {
    const Condition isLoaded = [this] { return _document.isLoaded(); };
    _viewMenu = _window.menuBar()->addMenu("&View");
    auto* spacer = new QWidget;
    spacer->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    _toolBar->addWidget(spacer);
    QAction* graphs = _toolBar->addWidget(new views::GraphChoice(_document));
    connect(&_document, &views::Document::moved, this,
            [this, graphs] { graphs->setVisible(_document.model().graphs().size() > 1); });
    _toolBar->addSeparator();

    auto* modes = new QActionGroup(this);
    for (const auto& [text, key, mode] : {std::tuple("&Side by side", Qt::Key_1, views::ViewMode::SideBySide),
                                          {"&Overlay", Qt::Key_2, views::ViewMode::Overlay},
                                          {"&Graph", Qt::Key_3, views::ViewMode::Graph}}) {
        QAction* action = modes->addAction(add(
            *_viewMenu, text, Qt::CTRL | key, [this, chosen = mode] { _stage.setMode(chosen); }, isLoaded));
        action->setCheckable(true);
        action->setChecked(mode == _stage.mode());
        addToToolBar(action, action->objectName());
    }
    _viewMenu->addSeparator();
    constexpr qreal zoomStep = 1.25;
    add(
        *_viewMenu, "Zoom &in", {}, [this] { _stage.zoomBy(zoomStep); }, isLoaded)
        ->setShortcuts({Qt::CTRL | Qt::Key_Plus, Qt::CTRL | Qt::Key_Equal});
    add(
        *_viewMenu, "Zoom o&ut", QKeySequence::ZoomOut, [this] { _stage.zoomBy(1 / zoomStep); }, isLoaded);
    add(
        *_viewMenu, "&Fit", Qt::CTRL | Qt::Key_0, [this] { _stage.fit(); }, isLoaded);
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

void Actions::buildPassesMenu() {
    QMenu& menu = *_window.menuBar()->addMenu("&Passes");
    menu.setToolTipsVisible(true);
    for (const Pass& pass : passCatalog()) {
        const auto toggle = [this, &pass] {
            std::vector<const Pass*> pipeline = _document.pipeline();
            // The catalog is in the order in which passes are best run.
            if (std::erase(pipeline, &pass) == 0)
                pipeline.insert(std::ranges::find_if(pipeline, [&](const Pass* other) { return other > &pass; }),
                                &pass);
            _document.setPipeline(std::move(pipeline));
        };
        QAction* action = add(menu, views::qt(pass.name), {}, toggle, [this] { return _document.isLoaded(); });
        action->setCheckable(true);
        action->setToolTip(views::qt(pass.summary));
        connect(&_document, &views::Document::restarted, action,
                [this, action, &pass] { action->setChecked(std::ranges::count(_document.pipeline(), &pass) > 0); });
    }
}

void Actions::buildHelpMenu() {
    add(*_window.menuBar()->addMenu("&Help"), "&About Graphstep", {}, [this] {
        QMessageBox::about(&_window, "About Graphstep",
                           "<b>Graphstep " GRAPHSTEP_VERSION "</b><p>A pass debugger for TFLite and Circle models.</p>"
                           "<p><code>graphstep --help</code> shows how to use it without a window.</p>");
    });
}

} // namespace gs::app
