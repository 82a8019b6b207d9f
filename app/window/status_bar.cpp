#include "app/window/status_bar.h"

#include "views/drawing/words.h"
#include "views/panels/labels.h"

#include <QProgressBar>
#include <QToolButton>

namespace gs::app {
namespace {

QString fateOf(State state) {
    switch (state) {
    case State::Reset: return "reset at each invocation";
    case State::Keep: return "kept in resource variables";
    case State::Io: break;
    }
    return "passed through inputs and outputs";
}

QString summaryOf(const views::Document& document) {
    if (!document.isLoaded())
        return {};
    QStringList parts{document.name(), views::qt(formatCount(document.model().nodeCount(), "operator"))};
    if (document.currentStep())
        parts[1].prepend(QString("%1 → ").arg(document.original()->nodeCount()));

    if (const Step* step = document.findStep([](const Step& made) { return made.state.has_value(); }))
        parts.append("State: " + fateOf(*step->state));
    return parts.join("      ");
}

QString workOf(const views::Document& document) {
    if (!document.isWorking())
        return {};
    if (document.hasAllSteps())
        return "Checking the whole model";
    return views::qt(fmt::format("{}: step {}", document.plan().pipeline[document.results().size()].name(),
                                 document.stepCount() + 1));
}

} // namespace

StatusBar::StatusBar(views::DiagramModel& diagramModel, FileTasks& fileTasks) {
    views::Document& document = diagramModel.document();
    setSizeGripEnabled(false);
    QLabel* summary = views::plainLabel({});
    summary->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QLabel* work = views::plainLabel({});
    auto* progress = new QProgressBar;
    progress->setTextVisible(false);
    auto* cancel = new QToolButton;
    cancel->setObjectName("cancel");
    cancel->setText("Cancel");
    QLabel* zoom = views::plainLabel({});
    // At a fixed size, zooming does not lay the window out again.
    zoom->setFixedSize(56, 17);
    zoom->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    addWidget(summary, 1);
    for (QWidget* widget : std::initializer_list<QWidget*>{work, progress, cancel, zoom})
        addPermanentWidget(widget);

    const auto refresh = [=, &document, &fileTasks] {
        summary->setText(summaryOf(document));
        const QString activity = fileTasks.isBusy() ? fileTasks.activity() : workOf(document);
        const SampleCount samples = fileTasks.isBusy() ? fileTasks.samples() : document.samples();
        const bool countsSamples = !activity.isEmpty() && samples.all > 0;
        work->setText(countsSamples ? activity + QString(": sample %1 of %2").arg(samples.done + 1).arg(samples.all)
                                    : activity);
        progress->setRange(0, static_cast<int>(samples.all));
        progress->setValue(static_cast<int>(samples.done));
        progress->setVisible(!work->text().isEmpty());
        cancel->setVisible(!work->text().isEmpty());
    };
    refresh();
    connect(&document, &views::Document::moved, this, refresh);
    connect(&document, &views::Document::moved, this, &QStatusBar::clearMessage);
    connect(&document, &views::Document::progressed, this, refresh);
    connect(&fileTasks, &FileTasks::activityChanged, this, refresh);
    const auto tell = [this](const QString& message) { showMessage("  " + message, 15'000); };
    connect(&fileTasks, &FileTasks::told, this, tell);
    connect(&document, &views::Document::told, this, tell);
    connect(&diagramModel, &views::DiagramModel::told, this, tell);
    connect(cancel, &QToolButton::clicked, this,
            [&document, &fileTasks] { fileTasks.isBusy() ? fileTasks.cancel() : document.stop(); });
    connect(&diagramModel.camera(), &views::Camera::moved, this, [zoom, &camera = diagramModel.camera()] {
        zoom->setText(QString("%1%").arg(camera.zoom() * 100, 0, 'f', camera.zoom() < 0.01 ? 2 : 0));
    });
}

} // namespace gs::app
