// This program works the real window on a model, without a display, and prints its times in seconds as JSON.
#include "app/window/main_window.h"
#include "core/rewrite/builder.h"
#include "passes/catalog.h"
#include "views/panels/style.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QJsonDocument>
#include <QJsonObject>
#include <QTemporaryDir>

#include <mimalloc.h>

namespace {

using namespace gs;

/// This gives steps to a model in which the passes have nothing to do. Each adds a row, so all below it must move.
Outcome negateSome(NodeRef node, Builder& patch) {
    const std::vector<NodeRef> users = node.result().users();
    if (node.id().index() % 101 != 50 || node.is(Op::Neg) || node->results.size() > 1 || users.empty() ||
        users[0].is(Op::Neg))
        return unrelated(node, "it is not among the few");
    return patch.replace(node, Draft(Op::Neg, {patch.add(Draft(node), "negated")}));
}

class Stopwatch {
public:
    explicit Stopwatch(app::MainWindow& window) : _window(window), _diagramModel(window.diagramModel()) {}

    /// From the action until the window has painted all that follows from it.
    double time(const std::function<void()>& act) {
        QElapsedTimer timer;
        timer.start();
        act();
        waitUntil([&] { return _diagramModel.document().isLoaded() && !_diagramModel.isLayingOut(); });
        QApplication::processEvents();
        return static_cast<double>(timer.nsecsElapsed()) / 1e9;
    }

    void waitUntil(const std::function<bool()>& isDone) {
        while (!isDone() && !_window.findChild<QMessageBox*>())
            QApplication::processEvents(QEventLoop::WaitForMoreEvents);
        if (const auto* complaint = _window.findChild<QMessageBox*>())
            qFatal("%s", qPrintable(complaint->text()));
    }

    /// At the beginning, in the middle and at the end of the run.
    double slowestStep() {
        views::Document& document = _diagramModel.document();
        constexpr std::size_t stepsInARow = 5;
        double slowest = 0;
        const std::size_t lastStart = document.stepCount() - std::min(document.stepCount(), stepsInARow);
        for (const std::size_t start : {std::size_t{0}, lastStart / 2, lastStart}) {
            time([&] { document.seek(StepNumber{start}); });
            for (std::size_t step = 0; step < stepsInARow && document.nextStep(); ++step)
                slowest = std::max(slowest, time([&] { document.advance(Goal::NextStep); }));
        }
        return slowest;
    }

    /// From the whole graph to the closest zoom. At each, it takes the median of a few pans and zooms.
    double slowestFrame() {
        views::Camera& camera = _diagramModel.camera();
        double slowest = 0;
        for (camera.fit(); camera.zoom() < 3; camera.zoomBy(1.2)) {
            std::vector<double> frames;
            for (const qreal way : {1, -1, 1, -1}) {
                frames.push_back(time([&] { camera.pan({7 * way, 40 * way}); }));
                frames.push_back(time([&] { camera.zoomBy(std::pow(1.01, way)); }));
            }
            std::ranges::sort(frames);
            slowest = std::max(slowest, frames[frames.size() / 2]);
        }
        return slowest;
    }

private:
    app::MainWindow& _window;
    views::DiagramModel& _diagramModel;
};

double peakMebibytes(qint64 process) {
    QFile status(QString("/proc/%1/status").arg(process));
    status.open(QIODevice::ReadOnly);
    return QString(status.readAll()).section("VmHWM:", 1).section("kB", 0, 0).toDouble() / 1024;
}

} // namespace

/// graphstep-time-window MODEL
int main(int argc, char** argv) {
    mi_option_enable(mi_option_large_os_pages);
    const QTemporaryDir home;
    qputenv("XDG_CONFIG_HOME", home.path().toLocal8Bit());
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    views::applyTheme();
    const Rule rule{"negate-some", "", {}, negateSome};
    const Pass pass{"negate", "", {&rule}};
    const std::unique_ptr<PassRegistry> registry = makeBuiltInRegistry();
    app::MainWindow window(*registry, QApplication::applicationDirPath() + "/graphstep");
    window.resize(1440, 880);
    window.show();
    QApplication::processEvents();
    Stopwatch stopwatch(window);
    views::Document& document = window.document();

    // Of the colourings that need no second run, this one takes the most work.
    window.diagramModel().setColouring(Colouring::Memory);
    QJsonObject times{{"open", stopwatch.time([&] { window.opener().open(QApplication::arguments().value(1)); })}};
    times["mebibytes"] = peakMebibytes(QApplication::applicationPid()) + peakMebibytes(window.placer().processId());
    times["frame"] = stopwatch.slowestFrame();
    stopwatch.waitUntil([&] { return !document.isWorking(); });
    if (document.stepCount() == 0)
        document.changePlan({{{&pass}}, {.verifies = false}}, "Negated");
    stopwatch.waitUntil([&] { return !document.isWorking(); });
    window.diagramModel().foldAll(Folding::Others::Open);
    window.diagramModel().camera().resetZoom();
    times["steps"] = static_cast<qint64>(document.stepCount());
    times["step"] = stopwatch.slowestStep();
    times["frame"] = std::max(times["frame"].toDouble(), stopwatch.slowestFrame());
    fmt::print("{}\n", QJsonDocument(times).toJson(QJsonDocument::Compact).toStdString());
}
