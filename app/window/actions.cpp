#include "app/window/actions.h"

#include "core/debugger/options.h"
#include "core/debugger/replanning.h"
#include "views/document/places.h"
#include "views/drawing/words.h"
#include "views/timeline/timeline_menus.h"

#include <QApplication>
#include <QDockWidget>
#include <QInputDialog>
#include <QMenuBar>
#include <QTabWidget>

namespace gs::app {

Actions::Actions(QMainWindow& window, Targets targets)
    : _window(window), _to(targets), _document(targets.diagramModel.document()), _toolBar(new ToolBar),
      _targetMenu(new TargetMenu(targets.diagramModel, targets.dialogs, &window)) {
    window.addToolBar(_toolBar);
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
    connect(&_to.editing, &views::Editing::targetWanted, this, [this] { _targetMenu->popup(QCursor::pos()); });
    refresh();
}

void Actions::refresh() {
    _toolBar->setVisible(_document.isLoaded());
    for (const auto& [action, isEnabled] : _conditions)
        action->setEnabled(isEnabled());
}

QAction* Actions::add(QMenu& menu, Item item) {
    QAction* action = menu.addAction(item.text, this, std::move(item.act));
    action->setShortcuts(item.keys);
    if (item.isEnabled)
        _conditions.emplace_back(action, std::move(item.isEnabled));
    return action;
}

void Actions::addCheck(QMenu& menu, Item item, const Condition& isChecked) {
    QAction* action = add(menu, std::move(item));
    action->setCheckable(true);
    connect(&menu, &QMenu::aboutToShow, action, [action, isChecked] { action->setChecked(isChecked()); });
}

void Actions::addPanel(QDockWidget& dock) {
    _viewMenu->addAction(dock.toggleViewAction());
    _conditions.emplace_back(dock.toggleViewAction(), _isLoaded);
    refresh();
}

void Actions::addFocusKey(const QString& text, const QKeySequence& key, QWidget& target) {
    add(*_viewMenu, {text, {key}, _isLoaded, [&target] {
                         for (QTabWidget* tabs : target.window()->findChildren<QTabWidget*>())
                             for (int index = 0; index < tabs->count(); ++index)
                                 if (tabs->widget(index)->isAncestorOf(&target))
                                     tabs->setCurrentIndex(index);
                         target.setFocus();
                     }});
}

void Actions::buildFileMenu() {
    const Condition hasFeed = [this] { return !_document.plan().options.feed.empty(); };
    QMenu& menu = *_window.menuBar()->addMenu("&File");
    QAction* open = add(menu, {"&Open…", {QKeySequence::Open}, {}, [this] { _to.opener.askToOpen(); }});
    addRecentFiles(menu);
    QMenu& samples = *menu.addMenu("Open a &sample");
    for (const views::Sample& sample : views::samples)
        add(samples, {sample.title, {}, {}, [this, &sample] { _to.opener.openSample(sample); }});
    menu.addSeparator();
    add(menu, {"Save &workspace", {QKeySequence::Save}, _isLoaded, [this] { _to.saver.save(); }});
    add(menu, {"Save workspace &as…", {{"Ctrl+Shift+S"}}, _isLoaded, [this] { _to.saver.askWhereToSave(); }});
    menu.addSeparator();
    add(menu, {"&Compare…", {}, _isLoaded, [this] { _to.opener.askToCompare(); }});
    menu.addSeparator();
    add(menu, {"Load input &data…", {}, _isLoaded, [this] { _to.opener.askForInputData(); }});
    add(menu, {"Load a &folder of samples…", {}, _isLoaded, [this] { _to.opener.askForDataFolder(); }});
    add(menu, {"Load &labels…", {}, hasFeed, [this] { _to.opener.askForLabels(); }});
    add(menu, {"Check with ra&ndom data", {}, hasFeed, [this] { replan::forgetFeed(_document); }});
    menu.addSeparator();
    addExporting(menu);
    menu.addSeparator();
    add(menu, {"&Quit", {{"Ctrl+Q"}}, {}, [this] { _window.close(); }});
    _toolBar->addGroup({{open, views::Icon::Open, "Open"}, {_export, views::Icon::Export, "Export"}});
}

void Actions::addRecentFiles(QMenu& menu) {
    QMenu* recent = menu.addMenu("Open &recent");
    connect(&menu, &QMenu::aboutToShow, recent, [recent] { recent->setEnabled(!Opener::recentFiles().empty()); });
    connect(recent, &QMenu::aboutToShow, this, [this, recent] {
        recent->clear();
        for (const QString& path : Opener::recentFiles()) {
            const QString text = views::withoutMnemonics(views::qtName(path.toStdString(), 80));
            recent->addAction(text, this, [this, path] { _to.opener.openBeside(path); });
        }
    });
}

void Actions::addExporting(QMenu& menu) {
    const Condition isAtRewrite = [this] {
        const Step* step = _document.currentStep();
        return _showsRun() && _document.showsChange() && !step->isSkipped && !step->isEdit();
    };
    _export = add(menu, {"&Export…", {{"Ctrl+E"}}, _showsRun, [this] { _to.exporter.askToExport(); }});
    addCheck(menu, {"S&trip names from exports", {}, _showsRun, [this] { replan::toggleStripping(_document); }},
             [this] { return _document.isLoaded() && _document.plan().options.strips; });
    add(menu, {"Export p&icture…", {}, _isLoaded, [this] { _to.extractor.askForPicture(); }});
    _copyCommand =
        add(menu, {"Copy as co&mmand", {{"Ctrl+Shift+C"}}, _showsRun, [this] { _to.exporter.copyCommand(); }});
    add(menu, {"Save re&producer…", {}, isAtRewrite, [this] { _to.exporter.askForReproducer(); }});
}

void Actions::buildEditMenu() {
    const Condition canUndo = [this] { return _document.canUndo(); };
    const Condition canRedo = [this] { return _document.canRedo(); };
    QMenu& menu = *_window.menuBar()->addMenu("&Edit");
    add(menu, {"Undo", {QKeySequence::Undo}, canUndo, [this] { _document.undo(); }});
    add(menu, {"&Redo", {{"Ctrl+Shift+Z"}, {"Ctrl+Y"}}, canRedo, [this] { _document.redo(); }});
    menu.addSeparator();
    menu.addActions(_to.editing.actions());
}

void Actions::buildRunMenu() {
    const Condition hasPast = [this] { return _document.currentStep() != nullptr; };
    const Condition canAdvance = [this] { return _document.canAdvance(); };
    const Condition isWorking = [this] { return _document.isWorking() || _to.fileTasks.isBusy(); };
    const auto advanceTo = [this](Goal goal) { return [this, goal] { _document.advance(goal); }; };
    const auto stop = [this] { _to.fileTasks.isBusy() ? _to.fileTasks.cancel() : _document.stop(); };

    QMenu& menu = *_window.menuBar()->addMenu("&Run");
    QAction* back = add(menu, {"Step &back", {{"Shift+F11"}}, hasPast, [this] { _document.stepBack(); }});
    QAction* step = add(menu, {"&Step", {{"F11"}}, canAdvance, advanceTo(Goal::NextStep)});
    QAction* over = add(menu, {"Step &over", {{"F10"}}, canAdvance, advanceTo(Goal::PastGroup)});
    menu.addSeparator();
    QAction* run = add(menu, {"&Run", {{"F5"}}, canAdvance, advanceTo(Goal::End)});
    QAction* hunt =
        add(menu, {"Run to first &difference", {{"Ctrl+F5"}}, canAdvance, advanceTo(Goal::FirstDifference)});
    using views::Icon;
    _toolBar->addGroup({{back, Icon::StepBack},
                        {step, Icon::Step, "Step"},
                        {over, Icon::StepOver},
                        {run, Icon::Run, "Run"},
                        {hunt, Icon::RunToDifference, "To difference"}});
    add(menu, {"S&top", {{"Shift+F5"}}, isWorking, stop});
    add(menu, {"Back to the ori&ginal", {{"Ctrl+Shift+F5"}}, hasPast, [this] { _document.seek(StepNumber::None); }});
    menu.addSeparator();
    addDebugging(menu);
}

void Actions::addDebugging(QMenu& menu) {
    const Condition isAtStep = [this] { return _showsRun() && _document.showsChange(); };
    const Condition breaksOnFailure = [this] { return _document.hasBreakpoint({FailedCheck{}}); };
    const Condition verifies = [this] { return _document.plan().options.verifies; };
    const auto toggleStep = [this] { replan::toggleStep(_document, _document.position()); };
    const auto breakOnSelection = [this] { _document.toggleBreakpoint(views::breakpointOnSelection(_document)); };
    const auto breakOnFailure = [this] { _document.toggleBreakpoint({FailedCheck{}}); };

    add(menu, {"S&kip or restore this step", {{"F8"}}, isAtStep, toggleStep});
    add(menu, {"Toggle break&point", {{"F9"}}, _showsRun, breakOnSelection});
    addCheck(menu, {"Break on a &failed check", {}, _showsRun, breakOnFailure}, breaksOnFailure);
    menu.addSeparator();
    addCheck(menu, {"&Check the numbers", {}, _showsRun, [this] { replan::toggleChecks(_document); }}, verifies);
    const auto askForTolerance = [this] {
        askForLimit({"Tolerance", "The relative error to allow. Leave it empty for the default, 1e-4.",
                     _document.plan().options.tolerance, parseTolerance, replan::setTolerance});
    };
    const auto askForLeastSnr = [this] {
        askForLimit({"Least signal-to-noise ratio",
                     "The decibels that the whole model must reach. Leave it empty to allow any.",
                     _document.plan().options.leastSnr, parseDecibels, replan::setLeastSnr});
    };
    add(menu, {"To&lerance…", {}, _showsRun, askForTolerance});
    add(menu, {"Least signal-to-&noise ratio…", {}, _showsRun, askForLeastSnr});
}

void Actions::askForLimit(const Limit& limit) {
    auto* dialog = new QInputDialog(&_window);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(limit.title);
    dialog->setLabelText(limit.explanation);
    dialog->setTextValue(limit.value ? QString::number(*limit.value) : "");
    connect(dialog, &QInputDialog::textValueSelected, this, [this, limit](const QString& text) {
        if (text.trimmed().isEmpty())
            limit.set(_document, std::nullopt);
        else if (const Result<double> typed = limit.parse(text.trimmed().toStdString()))
            limit.set(_document, *typed);
        else
            _to.dialogs.complain("The " + limit.title.toLower() + " stays as it was", typed.error());
    });
    dialog->open();
}

void Actions::buildPassesMenu() {
    QMenu* menu = _window.menuBar()->addMenu("&Passes");
    _conditions.emplace_back(menu->menuAction(), _showsRun);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] {
        qDeleteAll(menu->findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
        menu->clear();
        const std::vector<PipelineEntry>& pipeline = _document.plan().pipeline;
        for (std::size_t index = 0; index < pipeline.size(); ++index)
            views::fillForPass(*menu->addMenu(views::qt(pipeline[index].name())), _document, index);
        menu->addSeparator();
        views::fillWithCatalog(*menu->addMenu("&Add a pass"), _document);
        menu->addAction("&Load rules…", &_to.ruleFiles, &RuleFiles::askToLoad);
        menu->addSeparator();
        menu->addMenu(_targetMenu);
        views::fillWithPortTypes(*menu->addMenu("&Port types"), _document);
        QAction* loss = menu->addAction("Allow rules that l&ose accuracy", [this] { replan::toggleLoss(_document); });
        loss->setCheckable(true);
        loss->setChecked(_document.plan().options.allowsLoss);
    });
}

void Actions::buildHelpMenu() {
    const auto showAbout = [this] {
        QMessageBox* box = _to.dialogs.messageBox(
            "Graphstep " GRAPHSTEP_VERSION,
            "A graph editor and pass debugger for neural networks. graphstep --help shows how to use it without a "
            "window.\n\n"
            "It is free software, under the MIT licence. It uses Qt (LGPL 3), Graphviz (EPL 1.0), Eigen (MPL 2.0), "
            "FlatBuffers, gemmlowp and oneTBB (Apache 2.0), Protocol Buffers, libzip and xxHash (BSD), {fmt}, JSON for "
            "Modern C++ and "
            "mimalloc (MIT), and tl::expected (CC0).");
        box->setIconPixmap(QApplication::windowIcon().pixmap(64));
        box->open();
    };
    add(*_window.menuBar()->addMenu("&Help"), {"&About Graphstep", {}, {}, showAbout});
}

} // namespace gs::app
