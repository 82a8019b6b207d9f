#include "views/panels/step_details.h"

#include "views/panels/difference_table.h"
#include "views/panels/error_plot.h"
#include "views/panels/labels.h"
#include "views/panels/noise_page.h"
#include "views/panels/problem_list.h"
#include "views/panels/text_diff.h"

#include <QHeaderView>
#include <QTabBar>
#include <QTableView>

namespace gs::views {
namespace {

/// Of the current step, or at the end of the run, of the whole model.
Shared<Difference> differenceAtCursor(const Document& document) {
    if (document.comparison())
        return document.comparison()->verdict.difference;
    const Step* step = document.currentStep();
    if (step && step->verdict.isDifferent())
        return step->verdict.difference;
    return step && document.branch().verdict && toCount(step->number) == document.stepCount()
               ? document.branch().verdict->difference
               : nullptr;
}

/// Measurements are of a whole model, and so belong to a comparison or to the end of a run.
const Verdict* measuredVerdictAtCursor(const Document& document) {
    if (document.comparison())
        return &document.comparison()->verdict;
    return document.branch().verdict && !document.nextStep() ? &*document.branch().verdict : nullptr;
}

} // namespace

StepDetails::StepDetails(Document& document, Problems& problems, QWidget* rulePage) {
    auto* results = new DifferenceTable(this);
    QTableView* table = plainTable("Results", *results);
    table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);

    tabBar()->setDrawBase(false);
    addTab(new TextDiff(document), "Text diff");
    addTab(rulePage, "Rule");
    addTab(new ErrorPlot(document), "Error by step");
    const int resultsTab = addTab(table, "Results");
    setTabVisible(resultsTab, false);
    auto* noise = new NoisePage(document);
    const int noiseTab = addTab(noise, "Noise");
    setTabVisible(noiseTab, false);
    const int problemsTab = addTab(new ProblemList(document, problems), "Problems");
    connect(&problems, &Problems::changed, this, [=, this, &problems] {
        setTabText(problemsTab,
                   problems.all().empty() ? "Problems" : QString("Problems (%1)").arg(problems.all().size()));
        if (!problems.all().empty() || currentIndex() == problemsTab)
            setCurrentIndex(problems.all().empty() ? 0 : problemsTab);
    });

    const auto showDifference = [=, this, &document] {
        const Shared<Difference> difference = differenceAtCursor(document);
        results->show(difference);
        if (difference ? currentIndex() == 0 && !document.findStep(&Step::isEdit) : currentIndex() == resultsTab)
            setCurrentIndex(difference ? resultsTab : 0);
        setTabVisible(resultsTab, difference != nullptr);
        table->scrollTo(results->worst(), QAbstractItemView::PositionAtCenter);
    };
    connect(&document, &Document::moved, this, showDifference);
    connect(&document, &Document::checked, this, showDifference);

    const auto showNoise = [=, this, &document] {
        const Verdict* verdict = measuredVerdictAtCursor(document);
        const bool isMeasured = verdict && verdict->measurements;
        noise->showMeasurements(isMeasured ? verdict->measurements : nullptr);
        const bool isNews = isMeasured && verdict->approximates() && !isTabVisible(noiseTab);
        if (!isMeasured && currentIndex() == noiseTab)
            setCurrentIndex(0);
        setTabVisible(noiseTab, isMeasured);
        if (isNews)
            setCurrentIndex(noiseTab);
    };
    connect(&document, &Document::moved, this, showNoise);
    connect(&document, &Document::progressed, this, showNoise);
}

} // namespace gs::views
