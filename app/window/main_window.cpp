#include "app/window/main_window.h"

#include "app/window/status_bar.h"
#include "core/language/rule_file.h"

#include "core/target/target_file.h"
#include "views/canvas/graph_view.h"
#include "views/inspector/inspector.h"
#include "views/panels/breadcrumb.h"
#include "views/panels/match_list.h"
#include "views/panels/outline_tree.h"
#include "views/panels/rule_page.h"
#include "views/panels/start_page.h"
#include "views/panels/step_details.h"
#include "views/panels/step_header.h"
#include "views/summary/summary.h"
#include "views/timeline/scrubber.h"
#include "views/timeline/state_choice.h"
#include "views/timeline/timeline_view.h"

#include <QDropEvent>
#include <QInputDialog>
#include <QMenu>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QVBoxLayout>

namespace gs::app {
namespace {

constexpr const char* geometryKey = "window/geometry";

/// The widgets stand one above the other, without gaps.
QWidget* columnOf(std::initializer_list<QWidget*> widgets) {
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    for (QWidget* widget : widgets)
        layout->addWidget(widget);
    return column;
}

/// A model may finish loading while a menu or a dialog is open, whose choices are about the one before.
void closeStaleQuestions(const QWidget& window) {
    for (QWidget* shown : window.findChildren<QWidget*>())
        if (shown->isVisible() &&
            (qobject_cast<QMenu*>(shown) || qobject_cast<QInputDialog*>(shown) || qobject_cast<QFileDialog*>(shown)))
            shown->close();
}

bool isInputData(const QString& path) {
    const QString suffix = QFileInfo(path).suffix().toLower();
    return suffix == "npy" || suffix == "npz" || QFileInfo(path).isDir();
}

QStringList localFilesIn(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls())
        if (url.isLocalFile())
            paths.append(url.toLocalFile());
    return paths;
}

} // namespace

MainWindow::MainWindow(PassRegistry& registry, const QString& layoutProgram)
    : _layoutProgram(layoutProgram), _document(registry), _placer(layoutProgram) {
    setWindowTitle("Graphstep");
    setAcceptDrops(true);
    setStatusBar(new StatusBar(_diagramModel, _fileTasks));
    resize(1440, 880);
    restoreGeometry(QSettings().value(geometryKey).toByteArray());
    // The frame needs some room too, and the screen may be smaller than it was last time.
    resize(size().boundedTo(screen()->availableSize() - QSize(2, 26)));
    auto* pages = new QStackedWidget;
    pages->addWidget(buildStartPage());
    pages->addWidget(buildWorkArea());
    setCentralWidget(pages);
    auto* inspector = new views::Inspector(_findingsCache, _editing);
    connect(inspector, &views::Inspector::saveWanted, &_extractor, &Extractor::askToSave);
    connect(inspector, &views::Inspector::dataWanted, &_opener, &Opener::askForInputData);
    _docks.emplace(*this, Docks::Contents{buildNavigator(), columnOf({inspector}), &_classroom.lessonPanel(),
                                          &_classroom.playground()});
    _actions.addFocusKey("Go to the ti&meline", Qt::ALT | Qt::Key_1, *findChild<views::TimelineView*>());
    _actions.addFocusKey("Go to the &canvas", Qt::ALT | Qt::Key_2, *findChild<views::GraphView*>());
    _actions.addFocusKey("Go to the inspecto&r", Qt::ALT | Qt::Key_3, *inspector);
    _actions.addPanel(_docks->timeline());
    _actions.addPanel(_docks->inspector());

    connect(&_classroom.lessonPanel(), &learn::LessonPanel::taskBegan, this, [this] {
        (_classroom.showsPlayground() ? static_cast<QWidget*>(&_classroom.playground())
                                      : findChild<views::GraphView*>())
            ->setFocus();
    });
    connect(&_document, &views::Document::replanned, this, [this] { closeStaleQuestions(*this); });
    connect(&_opener, &Opener::anotherWindowWanted, this,
            [this](const auto& fill) { fill(openAnotherWindow()._opener); });
    connect(&_saver, &WorkspaceSaver::changed, this, &MainWindow::showTitle);
    connect(&_fileTasks, &FileTasks::failed, this, std::bind_front(&Dialogs::complain, &_dialogs));
    connect(&_fileTasks, &FileTasks::activityChanged, this, &MainWindow::closeIfWritesAreDone);
    connect(&_editing, &views::Editing::told, &_fileTasks, &FileTasks::told);
    connect(&_editing, &views::Editing::extracted, &_extractor, &Extractor::askToSaveModel);
    connect(&_document, &views::Document::loaded, this, [this, pages] {
        pages->setCurrentIndex(1);
        // Hidden as it is, it would still claim its width from the docks.
        pages->widget(0)->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        layout()->activate();
        _docks->arrangeFor({_classroom.lessonPanel().lesson() != nullptr, _classroom.showsPlayground()});
        if (!_classroom.showsPlayground())
            findChild<views::GraphView*>()->setFocus();
    });
}

MainWindow& MainWindow::openAnotherWindow() const {
    auto* other = new MainWindow(_document.registry(), _layoutProgram);
    other->setAttribute(Qt::WA_DeleteOnClose);
    other->show();
    return *other;
}

/// The panels refer to the members, and so must go before those do.
MainWindow::~MainWindow() {
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

void MainWindow::showTitle() {
    QString name = _saver.file() ? fileNameOf(qtPath(*_saver.file())) : _document.name();
    // Qt takes "[*]" in a title for a placeholder, unless it is doubled.
    setWindowTitle(name.replace("[*]", "[*][*]") + (_saver.hasUnsavedWork() ? "*" : "") + " – Graphstep");
}

QWidget* MainWindow::buildStartPage() {
    auto* page = new views::StartPage(_placer);
    page->addRecentFiles(Opener::recentFiles());
    page->addLearning(_classroom.invitations());
    connect(page, &views::StartPage::openWanted, &_opener, &Opener::askToOpen);
    connect(page, &views::StartPage::sampleWanted, &_opener, &Opener::openSample);
    connect(page, &views::StartPage::fileWanted, &_opener, [this](const QString& path) { _opener.open(path); });
    return page;
}

QWidget* MainWindow::buildNavigator() {
    auto* tabs = new QTabWidget;
    tabs->setObjectName("navigator");
    tabs->tabBar()->setDrawBase(false);
    tabs->setUsesScrollButtons(false);
    tabs->addTab(columnOf({new views::Scrubber(_document), new views::TimelineView(_document),
                           new views::StateChoice(_document)}),
                 "Timeline");
    tabs->addTab(new views::OutlineTree(_document), "Outline");
    const int matches = tabs->addTab(new views::MatchList(_search, _document), "Matches");
    // The matches are in front for as long as something is searched for.
    connect(&_search, &views::Search::changed, tabs, [this, tabs, matches, wasSearching = false]() mutable {
        const bool isSearching = !_search.query().isEmpty();
        if (isSearching != wasSearching && (isSearching || tabs->currentIndex() == matches))
            tabs->setCurrentIndex(isSearching ? matches : 0);
        wasSearching = isSearching;
    });
    return tabs;
}

QWidget* MainWindow::buildWorkArea() {
    auto* rulePage = new views::RulePage(_document, [this](const Step& step) {
        const learn::Lesson* lesson = _classroom.lessonOn(step);
        return lesson ? lesson->title : QString();
    });
    connect(rulePage, &views::RulePage::lessonWanted, this,
            [this] { _classroom.start(*_classroom.lessonOn(*_document.currentStep())); });
    auto* summary = new views::Summary(_editing, _actions.exportAction(), _actions.copyCommandAction());
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setHandleWidth(1);
    splitter->addWidget(columnOf({new views::StepHeader(_diagramModel.analyses()), new views::Breadcrumb(_document),
                                  new views::GraphView(_editing)}));
    splitter->addWidget(new views::StepDetails(_analyses, _problems, summary, rulePage));
    splitter->setChildrenCollapsible(false);
    splitter->setStretchFactor(0, 1);
    splitter->setSizes({height(), 204});
    return splitter;
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFilesIn(*event->mimeData()).empty())
        event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    const QStringList paths = localFilesIn(*event->mimeData());
    if (_document.isLoaded() && isInputData(paths.value(0)))
        _opener.loadInputData(paths);
    else if (_document.isLoaded() && paths.value(0).endsWith(language::suffix, Qt::CaseInsensitive))
        _ruleFiles.load(paths[0]);
    else if (_document.isLoaded() && paths.value(0).endsWith(targetSuffix, Qt::CaseInsensitive))
        _actions.targetMenu().choose(pathOf(paths[0]).string());
    else if (paths.value(0).endsWith(learn::suffix, Qt::CaseInsensitive))
        _classroom.startFromFile(paths[0]);
    else if (!paths.empty())
        _opener.openBeside(paths[0]);
}

void MainWindow::closeIfWritesAreDone() {
    if (!_closesAfterWrites || _fileTasks.hasWrites())
        return;
    _closesAfterWrites = false;
    // A question or an error must not go unseen.
    if (std::ranges::none_of(findChildren<QMessageBox*>(), &QWidget::isVisible))
        close();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (_fileTasks.hasWrites()) {
        event->ignore();
        _closesAfterWrites = true;
        Q_EMIT _fileTasks.told("The window closes once its files are written.");
        return;
    }
    if (_saver.hasUnsavedWork() && !_mayClose) {
        event->ignore();
        return _saver.confirmLeaving([this] {
            _mayClose = true;
            close();
        });
    }
    QSettings().setValue(geometryKey, saveGeometry());
    _docks->remember();
}

} // namespace gs::app
