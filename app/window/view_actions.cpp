// The part of Actions that builds the View menu, and the right half of the toolbar.
#include "app/window/actions.h"
#include "views/canvas/graph_view.h"
#include "views/panels/search_field.h"
#include "views/panels/style.h"

#include <QActionGroup>
#include <QMenuBar>

namespace gs::app {

void Actions::buildViewMenu() {
    const Condition hasSteps = [this] { return toCount(_document.position()) > 1 || _document.showsResult(); };
    const auto showAllChanges = [this] { _document.showSpan(StepNumber::None, _document.position()); };
    _viewMenu = _window.menuBar()->addMenu("&View");
    _toolBar->addStretch();
    _toolBar->addDropDown("Target", *_targetMenu);
    addColourings();
    _viewMenu->addSeparator();
    addModes();
    add(*_viewMenu, {"&All changes since the original", {{"Ctrl+D"}}, hasSteps, showAllChanges});
    _viewMenu->addSeparator();
    addZooming();
    addFolding(*_viewMenu->addMenu("&Blocks"));
    _viewMenu->addSeparator();
    addFindingTheWay();
    addSearching();
    _viewMenu->addSeparator();
    addThemes();
}

void Actions::addColourings() {
    views::DiagramModel& shown = _to.diagramModel;
    QMenu& menu = *_viewMenu->addMenu("Co&lour by");
    auto* group = new QActionGroup(this);
    for (const ColouringInfo& colouring : colourings) {
        const auto choose = [&shown, id = colouring.id] { shown.setColouring(id); };
        QAction* action = group->addAction(add(menu, {QString::fromUtf8(colouring.title), {}, _isLoaded, choose}));
        const auto showChoice = [&shown, action, id = colouring.id] { action->setChecked(id == shown.colouring()); };
        action->setCheckable(true);
        showChoice();
        connect(&shown, &views::DiagramModel::diagramChanged, action, showChoice);
    }
    _toolBar->addDropDown("Colour", menu);
    addCheck(*_viewMenu,
             {"Show &names", {{"Ctrl+U"}}, _isLoaded, [&shown] { shown.setShowsNames(!shown.showsNames()); }},
             [&shown] { return shown.showsNames(); });
}

void Actions::addModes() {
    views::DiagramModel& diagramModel = _to.diagramModel;
    auto* group = new QActionGroup(this);
    const auto addMode = [&](const QString& text, const QKeySequence& key, ViewMode mode) {
        QAction* action =
            add(*_viewMenu, {text, {key}, _isLoaded, [&diagramModel, mode] { diagramModel.setMode(mode); }});
        const auto showChoice = [&diagramModel, action, mode] { action->setChecked(mode == diagramModel.mode()); };
        group->addAction(action)->setCheckable(true);
        showChoice();
        connect(&diagramModel, &views::DiagramModel::diagramChanged, action, showChoice);
        return ToolBar::Button{action};
    };
    _toolBar->addGroup({addMode("&Side by side", {"Ctrl+1"}, ViewMode::SideBySide),
                        addMode("&Overlay", {"Ctrl+2"}, ViewMode::Overlay),
                        addMode("&Graph", {"Ctrl+3"}, ViewMode::Graph)});
}

void Actions::addZooming() {
    constexpr qreal factor = 1.25;
    views::Camera& camera = _to.diagramModel.camera();
    add(*_viewMenu, {"Zoom &in", {{"Ctrl++"}, {"Ctrl+="}}, _isLoaded, [&camera] { camera.zoomBy(factor); }});
    add(*_viewMenu, {"Zoom o&ut", {QKeySequence::ZoomOut}, _isLoaded, [&camera] { camera.zoomBy(1 / factor); }});
    add(*_viewMenu, {"&Fit", {{"Ctrl+0"}}, _isLoaded, [&camera] { camera.fit(); }});
}

void Actions::addFolding(QMenu& menu) {
    using Others = Folding::Others;
    views::DiagramModel& shown = _to.diagramModel;
    const auto blockAround = [&shown] { return shown.diagram().blockAround(shown.selectedBox()); };
    const Condition isInBlock = [blockAround] { return static_cast<bool>(blockAround()); };
    const Condition isOnBlock = [&shown] {
        return shown.selectedBox() && shown.diagram().boxes[shown.selectedBox()].block;
    };
    const Condition hasBlocks = [&shown] { return !shown.diagram().outline.blocks.empty(); };

    add(menu,
        {"&Fold", {{"Ctrl+["}}, isInBlock, [&shown, blockAround] { shown.setFold(blockAround(), Fold::Closed); }});
    add(menu, {"&Unfold", {{"Ctrl+]"}}, isOnBlock, [&shown] { shown.enter(shown.selectedBox()); }});
    add(menu, {"Fold &all", {{"Ctrl+{"}}, hasBlocks, [&shown] { shown.foldAll(Others::Closed); }});
    add(menu, {"Unfold a&ll", {{"Ctrl+}"}}, hasBlocks, [&shown] { shown.foldAll(Others::Open); }});
    add(menu, {"Fold large unrollings &only", {}, hasBlocks, [&shown] { shown.foldAll(Others::Automatic); }});
    connect(&shown, &views::DiagramModel::diagramChanged, this, &Actions::refresh);
    connect(&_document.selectionModel(), &views::SelectionModel::selectionChanged, this, &Actions::refresh);
}

void Actions::addFindingTheWay() {
    using Way = views::Trail::Way;
    const auto addWay = [this](const QString& text, const QKeySequence& key, Way way, views::Icon icon) {
        const Condition canGo = [this, way] { return _trail.canGo(way); };
        return ToolBar::Button{add(*_viewMenu, {text, {key}, canGo, [this, way] { _trail.go(way); }}), icon};
    };
    _toolBar->addGroup({addWay("Bac&k", {"Alt+Left"}, Way::Back, views::Icon::Back),
                        addWay("For&ward", {"Alt+Right"}, Way::Forward, views::Icon::Forward)});
    connect(&_trail, &views::Trail::changed, this, &Actions::refresh);

    views::SelectionModel& selections = _document.selectionModel();
    const Condition canTrace = [&selections] { return selections.canTrace(); };
    add(*_viewMenu,
        {"Trace what leads &here", {{"Ctrl+Up"}}, canTrace, [&selections] { selections.toggleTrace(Flow::Upstream); }});
    add(*_viewMenu,
        {"Trace what follows", {{"Ctrl+Down"}}, canTrace, [&selections] { selections.toggleTrace(Flow::Downstream); }});
}

void Actions::addSearching() {
    using Way = views::Search::Way;
    views::Search& search = _to.diagramModel.search();
    auto* field = new views::SearchField(search, _document);
    _toolBar->addWidget(field);
    connect(field, &views::SearchField::dismissed, this,
            [this] { _window.findChild<views::GraphView*>()->setFocus(); });
    const auto beginSearch = [field] {
        field->setFocus();
        field->selectAll();
    };
    add(*_viewMenu, {"S&earch", {QKeySequence::Find}, _isLoaded, beginSearch});
    add(*_viewMenu, {"Ne&xt match", {{"F3"}}, _isLoaded, [&search] { search.go(Way::Next); }});
    add(*_viewMenu, {"&Previous match", {{"Shift+F3"}}, _isLoaded, [&search] { search.go(Way::Previous); }});
}

void Actions::addThemes() {
    QMenu& menu = *_viewMenu->addMenu("&Theme");
    auto* group = new QActionGroup(this);
    const auto addTheme = [&](const QString& text, views::ThemeChoice choice) {
        QAction* action = group->addAction(add(menu, {text, {}, {}, [choice] { views::chooseTheme(choice); }}));
        action->setCheckable(true);
        action->setChecked(choice == views::chosenTheme());
    };
    addTheme("As the &system", views::ThemeChoice::System);
    addTheme("&Light", views::ThemeChoice::Light);
    addTheme("&Dark", views::ThemeChoice::Dark);
}

} // namespace gs::app
