#include "views/summary/summary.h"

#include "views/drawing/theme.h"
#include "views/drawing/words.h"
#include "views/inspector/advice.h"
#include "views/panels/error_plot.h"
#include "views/panels/labels.h"
#include "views/panels/plots.h"
#include "views/summary/remarks.h"

#include <QAction>
#include <QGridLayout>

namespace gs::views {
namespace {

QPushButton* buttonFor(QAction& action, const QString& text) {
    auto* button = new QPushButton(text);
    button->setEnabled(action.isEnabled());
    QObject::connect(button, &QPushButton::clicked, &action, &QAction::trigger);
    QObject::connect(&action, &QAction::enabledChanged, button, &QPushButton::setEnabled);
    return button;
}

} // namespace

Summary::Summary(Editing& editing, QAction& exporting, QAction& copying)
    : _editing(editing), _analyses(editing.diagramModel().analyses()), _costs(new PageView("Costs",
                                                                                           [this](Page& page) {
                                                                                               writeCosts(page);
                                                                                               return true;
                                                                                           })),
      _remarks(new PageView("Worth a look", [this](Page& page) {
          addRemarks(page, _editing);
          const bool isOnSameBranch = !_hasNewBranch;
          _hasNewBranch = false;
          return isOnSameBranch;
      })) {
    setObjectName("page");
    setAttribute(Qt::WA_StyledBackground);
    QPushButton* exportButton = buttonFor(exporting, "Export…");
    exportButton->setObjectName("primary");
    auto* buttons = new QHBoxLayout;
    buttons->setContentsMargins(14, 0, 0, 8);
    buttons->setSpacing(6);
    buttons->addWidget(exportButton);
    buttons->addWidget(buttonFor(copying, "Copy as command"));
    buttons->addStretch();
    _costs->setFixedWidth(272);
    _costs->setMinimumHeight(1);
    _remarks->setMinimumSize(1, 1);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(2, 6, 0, 0);
    layout->setSpacing(0);
    layout->addWidget(_costs, 0, 0);
    layout->addLayout(buttons, 1, 0);
    layout->addWidget(buildPlots(), 0, 1, 2, 1);
    layout->addWidget(_remarks, 0, 2, 2, 1);
    layout->setColumnStretch(2, 5);

    const Document& document = _analyses.document();
    for (PageView* view : {_costs, _remarks}) {
        connect(&document, &Document::moved, view, &PageView::outdate);
        connect(&document, &Document::progressed, view, &PageView::outdate);
        connect(&_analyses, &Analyses::finished, view, &PageView::outdate);
    }
    connect(&document, &Document::replanned, this, [this] { _hasNewBranch = true; });
    connect(&_statistics, &StatisticsCache::finished, _costs, &PageView::outdate);
    connect(&editing.diagramModel().problems(), &Problems::changed, _remarks, &PageView::outdate);
}

/// Where some operator loses accuracy, the noise tells more than the errors of the steps.
QWidget* Summary::buildPlots() {
    Document& document = _analyses.document();
    auto* plots = new QWidget;
    QLabel* heading = headingLabel({});
    auto* errors = new ErrorPlot(document);
    SeriesPlot* noise = makeNoisePlot(_analyses);
    auto* layout = new QVBoxLayout(plots);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(heading);
    layout->addWidget(errors, 1);
    layout->addWidget(noise, 1);
    plots->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    _remarks->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    const auto choose = [=, this, &document] {
        const Shared<Measurements> measured = _analyses.knownNoise();
        const bool showsNoise = measured && (document.comparison() || !measured->worstTensors(1).empty());
        heading->setText(showsNoise ? "NOISE ALONG THE GRAPH" : "ERROR BY STEP");
        noise->setVisible(showsNoise);
        errors->setVisible(!showsNoise);
        // An empty plot leaves its room to the remarks.
        const bool hasPlot = showsNoise || (!document.comparison() && document.stepCount() > 0);
        plots->setVisible(hasPlot);
        static_cast<QGridLayout*>(this->layout())->setColumnStretch(1, hasPlot ? 3 : 0);
    };
    connect(&document, &Document::moved, this, choose);
    connect(&document, &Document::progressed, this, choose);
    connect(&_analyses, &Analyses::noiseMeasured, this, choose);
    return plots;
}

void Summary::writeCosts(Page& page) {
    const Document& document = _analyses.document();
    if (!document.isLoaded())
        return;
    const bool isOriginal = !document.currentStep() && !document.comparison();
    addCosts(page, document.originalCosts(),
             isOriginal ? &document.originalCosts() : _statistics.costsOf(document.snapshot()), _analyses.fit().get());
    const Result<Outlook>* outlook = _analyses.outlook();
    if (!outlook || !*outlook)
        return page.row("file", outlook ? "unknown" : "…");
    const auto spell = [](std::optional<std::size_t> bytes) {
        return bytes ? qt(formatBytes(static_cast<double>(*bytes))) : "none";
    };
    const QString now = spell((*outlook)->bytes);
    page.row("file", beforeAndAfter((*outlook)->originalBytes ? spell((*outlook)->originalBytes) : now, now));
}

} // namespace gs::views
