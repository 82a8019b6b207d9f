#include "views/panels/step_details.h"

#include "views/panels/difference_table.h"
#include "views/panels/icons.h"
#include "views/panels/labels.h"
#include "views/panels/memory_page.h"
#include "views/panels/noise_page.h"
#include "views/panels/problem_list.h"
#include "views/panels/text_diff.h"

#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>
#include <QToolButton>

namespace gs::views {
namespace {

/// The result is that of the current step, or at the end of the run, of the whole model.
Shared<Difference> differenceAtCursor(const Document& document) {
    if (document.comparison())
        return document.comparison()->verdict.difference;
    const Step* step = document.currentStep();
    if (step && step->verdict.isDifferent() && !document.showsResult())
        return step->verdict.difference;
    return step && document.branch().verdict && document.isAtEnd() ? document.branch().verdict->difference : nullptr;
}

} // namespace

StepDetails::StepDetails(Analyses& analyses, Problems& problems, QWidget* summary, QWidget* rulePage)
    : _document(analyses.document()), _foldButton(new QToolButton) {
    auto* results = new DifferenceTable(this);
    QTableView* table = plainTable("Results", *results);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
    auto* noise = new NoisePage(_document);

    setObjectName("details");
    tabBar()->setDrawBase(false);
    addTab(summary, "Summary");
    addTab(new TextDiff(_document), "Text diff");
    addTab(rulePage, "Rule");
    setTabVisible(addTab(table, "Results"), false);
    setTabVisible(addTab(noise, "Noise"), false);
    addTab(makeMemoryPage(analyses), "Memory");
    auto* problemList = new ProblemList(analyses, problems);
    addTab(problemList, "Problems");
    setCurrentIndex(static_cast<int>(_chosen));
    addFolding();

    const auto showNoise = [this, noise, &analyses] {
        const Shared<Measurements> measurements = analyses.knownNoise();
        noise->showMeasurements(measurements);
        if (!measurements)
            withdraw(Tab::Noise);
        setTabVisible(static_cast<int>(Tab::Noise), measurements != nullptr);
    };
    connect(&_document, &Document::moved, this, &StepDetails::followResult);
    connect(&_document, &Document::resultWanted, this, [this] { present(Tab::Summary); });
    connect(&_document, &Document::moved, this, showNoise);
    connect(&_document, &Document::progressed, this, showNoise);
    connect(&analyses, &Analyses::noiseMeasured, this, showNoise);
    for (const auto signal : {&Document::moved, &Document::checked, &Document::progressed})
        connect(&_document, signal, this, [=, this] { followDifference(*table, *results); });
    connect(&problems, &Problems::changed, this, [this, &problems] { followProblems(problems); });
    connect(problemList, &ProblemList::refreshed, this, [this, problemList] {
        const std::size_t count = problemList->placeCount();
        setTabText(static_cast<int>(Tab::Problems), count == 0 ? "Problems" : QString("Problems (%1)").arg(count));
    });
    // The first word on a new target is news.
    connect(&analyses, &Analyses::fitChanged, this, [this, &analyses, told = ChosenTarget()]() mutable {
        if (analyses.fit() && std::exchange(told, analyses.fit()->target) != analyses.fit()->target)
            present(Tab::Summary);
    });
}

void StepDetails::addFolding() {
    _foldButton->setObjectName("fold");
    setCornerWidget(_foldButton);
    connect(_foldButton, &QToolButton::clicked, this, [this] {
        _wantsFolded = !_isFolded;
        setFolded(*_wantsFolded);
    });
    connect(this, &QTabWidget::tabBarClicked, this, [this](int index) {
        if (index < 0)
            return;
        _chosen = static_cast<Tab>(index);
        _presented.reset();
        _wantsFolded = false;
        setFolded(false);
    });
    setFolded(false);
}

/// In a low window, the graph needs the room more.
void StepDetails::showEvent(QShowEvent* event) {
    constexpr int lowWindow = 800;
    QTabWidget::showEvent(event);
    if (_wantsFolded)
        return;
    _wantsFolded = window()->height() < lowWindow;
    setFolded(*_wantsFolded && !_presented);
}

void StepDetails::setFolded(bool isFolded) {
    constexpr int openHeight = 204;
    const bool opens = _isFolded && !isFolded;
    _isFolded = isFolded;
    _foldButton->setIcon(iconOf(isFolded ? Icon::Up : Icon::Down));
    _foldButton->setToolTip(isFolded ? "Show the details" : "Hide the details");
    _foldButton->setAccessibleName(_foldButton->toolTip());
    const int barHeight = tabBar()->sizeHint().height();
    findChild<QStackedWidget*>({}, Qt::FindDirectChildrenOnly)->setVisible(!isFolded);
    setMinimumHeight(barHeight);
    setMaximumHeight(isFolded ? barHeight : QWIDGETSIZE_MAX);
    // The splitter is told at once, since the next diagram is framed for the room that is left.
    if (auto* splitter = qobject_cast<QSplitter*>(parentWidget()); splitter && (opens || isFolded)) {
        const int own = isFolded ? barHeight : std::min(openHeight, splitter->height() / 2);
        splitter->setSizes({splitter->height() - splitter->handleWidth() - own, own});
    }
}

void StepDetails::present(Tab tab) {
    _presented = tab;
    setCurrentIndex(static_cast<int>(tab));
    setFolded(false);
}

void StepDetails::withdraw(Tab tab) {
    if (_chosen == tab && (tab == Tab::Results || tab == Tab::Noise))
        _chosen = Tab::TextDiff;
    if (currentIndex() != static_cast<int>(tab))
        return;
    setCurrentIndex(static_cast<int>(_chosen));
    if (_presented == tab)
        setFolded(_wantsFolded.value_or(false));
    _presented.reset();
}

void StepDetails::followResult() {
    const bool showsResult = _document.showsResult() || _document.comparison();
    if (showsResult && !_showedResult)
        present(Tab::Summary);
    else if (!showsResult && _showedResult)
        withdraw(Tab::Summary);
    _showedResult = showsResult;
}

void StepDetails::followDifference(QTableView& table, DifferenceTable& results) {
    const Shared<Difference> difference = differenceAtCursor(_document);
    if (difference == results.shown())
        return;
    results.show(difference);
    if (!difference)
        withdraw(Tab::Results);
    setTabVisible(static_cast<int>(Tab::Results), difference != nullptr);
    const bool isOfThisStep =
        _document.showsChange() && _document.currentStep() && _document.currentStep()->verdict.isDifferent();
    if (difference && isOfThisStep && currentIndex() == static_cast<int>(Tab::TextDiff) &&
        !_document.findStep(&Step::isEdit))
        present(Tab::Results);
    table.scrollTo(results.worst(), QAbstractItemView::PositionAtCenter);
}

void StepDetails::followProblems(const Problems& problems) {
    if (problems.all().empty())
        withdraw(Tab::Problems);
    else if (_document.showsChange())
        present(Tab::Problems);
}

} // namespace gs::views
