#include "core/formats/npy.h"
#include "tests/support/driver.h"
#include "tests/support/models.h"
#include "tests/support/planted.h"
#include "tests/support/suite.h"
#include "views/canvas/canvas.h"
#include "views/panels/error_plot.h"
#include "views/panels/start_page.h"
#include "views/panels/step_header.h"
#include "views/panels/text_diff.h"
#include "views/timeline/state_choice.h"

#include <QAbstractItemModelTester>
#include <QComboBox>
#include <QMessageBox>
#include <QProcess>
#include <QTableView>
#include <QToolButton>

namespace gs::test {

class WindowTest : public QObject {
    Q_OBJECT

    static constexpr const char* sample = "resources/samples/keyword_spotter.gsir";
    const Pass _mistake{"mistake", "", {&planted::mulThroughRelu}};
    std::optional<Driver> _ui;

    QString title() { return _ui->find<views::StepHeader>().title(); }

    void exportTo(const QString& name) { _ui->exportHere(_ui->scratchFile(name)); }

    QByteArray headless(const QString& arguments) {
        QProcess process;
        process.start(GRAPHSTEP_PROGRAM, QStringList{projectPath(sample), "-o", _ui->scratchFile("headless.tflite")} +
                                             arguments.split(' '));
        process.waitForFinished();
        return contentsOf(_ui->scratchFile("headless.tflite"));
    }

    /// Its step 5 is wrong.
    void openWithAMistake() {
        _ui->open(sample);
        _ui->document().changePlan(
            {{{pipelineOf("fold-batchnorm")[0]}, {&_mistake}, {pipelineOf("remove-reshapes")[0]}}}, "With a mistake");
        _ui->settle();
    }

private Q_SLOTS:
    void init() { _ui.emplace(); }
    void cleanup() { _ui.reset(); }

    void theStartPageFitsANarrowWindow() {
        _ui->window().resize(900, 600);
        const auto& page = _ui->find<views::StartPage>();
        QTRY_VERIFY(page.width() <= 900 && page.widget()->width() <= page.viewport()->width());
    }

    void keysStepThroughTheSample() {
        _ui->clickButton("A keyword spotter");
        const QAbstractItemModelTester tester(const_cast<QAbstractItemModel*>(_ui->row("Original").model()));
        QCOMPARE(_ui->window().windowTitle(), "keyword_spotter.gsir – Graphstep");
        const Model original = _ui->document().model();
        _ui->press(Qt::Key_F11);
        QCOMPARE(title(), "Step 1 of 10 · lstm-into-cells");
        _ui->press(Qt::SHIFT | Qt::Key_F11);
        QVERIFY(_ui->document().model() == original);
        _ui->press(Qt::Key_F10);
        QCOMPARE(title(), "Step 4 of 10 · lstm-cell-into-gates");
        _ui->press(Qt::Key_F10);
        QCOMPARE(title(), "Step 5 of 10 · mul-into-conv");
        QCOMPARE(_ui->find<views::StepHeader>().subtitle(), "conv(x, W, b) * s = conv(x, W*s, b*s)");
        GS_CONTAINS(_ui->find<views::StepHeader>().verdictText(), "✓ Numbers agree");
        GS_CONTAINS(_ui->find<views::TextDiff>().toPlainText(), "− stem/scaled = MUL(stem/conv, stem/gamma)");
        _ui->press(Qt::Key_F5);
        QCOMPARE(title(), "Result");
        _ui->clickRow("Original");
        QVERIFY(_ui->document().model() == original);
    }

    void clicksGoToStepsNodesAndCulprits() {
        _ui->drop(sample);
        _ui->clickRow("5 mul-into-conv");
        _ui->clickNode("stem/scaled", Side::Before);
        QVERIFY(_ui->inspected().startsWith("Mul\nstem/scaled\nAs it was before this change."));
        _ui->clickLink("stem/conv");
        GS_CONTAINS(_ui->inspected(), "f32 8×3×3×1");
        _ui->clickRow("Its RELU runs before the Mul.");
        QVERIFY(_ui->inspected().startsWith("Conv2D\nhead/conv"));
    }

    void modesShowOneCanvasOrTwo() {
        _ui->open(sample);
        _ui->clickRow("5 mul-into-conv");
        const auto removed = [&] {
            return std::ranges::count(_ui->window().diagramModel().diagram().boxes, views::Mark::Removed,
                                      &views::Box::mark);
        };
        const QWidget& before = _ui->find<views::Canvas>("before");
        _ui->clickButton("Overlay");
        QVERIFY(!before.isVisible());
        QCOMPARE(removed(), 1);
        _ui->clickButton("Graph");
        QCOMPARE(removed(), 0);
    }

    void theCanvasPansZoomsAndFits() {
        _ui->open(sample);
        auto& canvas = _ui->find<views::Canvas>("after");
        const QPointF grabbed = canvas.transform().inverted().map(QPointF(100, 100));
        QTest::mousePress(&canvas, Qt::LeftButton, {}, {100, 100});
        QTest::mouseMove(&canvas, {160, 60});
        QTest::mouseRelease(&canvas, Qt::LeftButton, {}, {160, 60});
        const qreal zoom = _ui->window().diagramModel().camera().zoom();
        QWheelEvent wheel({160, 60}, {}, {}, {0, 240}, {}, {}, Qt::NoScrollPhase, false);
        QCoreApplication::sendEvent(&canvas, &wheel);
        QVERIFY(_ui->window().diagramModel().camera().zoom() > zoom);
        QVERIFY(QLineF(canvas.transform().map(grabbed), {160, 60}).length() < 2);
        _ui->press(Qt::CTRL | Qt::Key_0);
        QVERIFY(
            QRectF(canvas.rect()).contains(canvas.transform().mapRect(_ui->window().diagramModel().diagram().bounds)));
    }

    void exportsHaveTheHeadlessBytes() {
        const QString passes = "--apply-passes unroll-lstm,fold-batchnorm,remove-reshapes";
        _ui->open(sample);
        _ui->press(Qt::Key_F5);
        exportTo("whole.tflite");
        QVERIFY(contentsOf(_ui->scratchFile("whole.tflite")) == headless(passes));

        auto* state = _ui->find<views::StateChoice>().findChild<QComboBox*>();
        QTest::keyClick(state, Qt::Key_End);
        _ui->settle();
        _ui->clickRow("2 lstm-cell-into-gates");
        exportTo("midway.tflite");
        GS_CONTAINS(_ui->find<QMessageBox>().text(), "finished first");
        QVERIFY(contentsOf(_ui->scratchFile("midway.tflite")) == headless(passes + " --state io --stop-after 2"));
    }

    void aDifferenceIsFoundAndShown() {
        openWithAMistake();
        _ui->clickButton("To difference");
        QCOMPARE(title(), "Step 5 of 7 · mul-through-relu");
        GS_CONTAINS(_ui->row("5 mul-through-relu").data().toString(), "differs");
        QAbstractItemModel* results = _ui->find<QTableView>().model();
        const QAbstractItemModelTester tester(results);
        QCOMPARE(results->rowCount(), 3 * 3 * 4);

        _ui->clickTab("Summary");
        auto& plot = _ui->find<views::ErrorPlot>();
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.columnOf(StepNumber{2}).center().toPoint());
        QCOMPARE(title(), "Step 2 of 7 · add-into-conv");
    }

    void exportingADifferenceNeedsConsent() {
        openWithAMistake();
        _ui->press(Qt::Key_F5);
        exportTo("wrong.tflite");
        GS_CONTAINS(_ui->find<QMessageBox>().text(), "Step 5, mul-through-relu, changes the results");
        QTest::keyClick(&_ui->find<QMessageBox>(), Qt::Key_Return);
        _ui->settle();
        QVERIFY(!QFile::exists(_ui->scratchFile("wrong.tflite")));
        exportTo("wrong.tflite");
        _ui->clickButton("Export with step 5");
        QVERIFY(QFile::exists(_ui->scratchFile("wrong.tflite")));
    }

    void inputDataIsLoadedOrRefused() {
        for (const Dim frames : {12, 13}) {
            const Bytes file = joinPieces(orFail(
                npy::write({{ElementType::Float32, Shape{1, frames, 10}}, Bytes::from(Floats(frames * 10, 0.5))})));
            writeFile(_ui->scratchFile(QString("%1.npy").arg(frames)),
                      QByteArray(file.view().data(), std::ssize(file)));
        }
        _ui->open(sample);
        _ui->choose({"File", "Load input data…"});
        _ui->typeFileName(_ui->scratchFile("12.npy"));
        GS_CONTAINS(_ui->inspected(), "checked with your data");
        _ui->drop(_ui->scratchFile("13.npy"));
        GS_CONTAINS(_ui->find<QMessageBox>().text(), "f32[1,13,10]");
        QCOMPARE(_ui->document().plan().options.feed.size(), 1U);
    }

    void workCanBeCancelledAndTakenUpAgain() {
        _ui->open(sample);
        // The worker's steps arrive through the event loop, so none has yet.
        _ui->document().changePlan({{{pipelineOf("unroll-lstm")[0]}}, {.state = State::Io}}, "Another");
        QTest::mouseClick(&_ui->find<QToolButton>("cancel"), Qt::LeftButton);
        _ui->settle();
        GS_CONTAINS(_ui->row("Result").data().toString(), "stopped");
        _ui->press(Qt::Key_F5);
        QCOMPARE(title(), "Result");
        QCOMPARE(_ui->document().position(), StepNumber{4});
        QVERIFY(_ui->document().branch().verdict->agrees());
    }

    void aBadFileLeavesTheOpenModel() {
        _ui->open(sample);
        _ui->press(Qt::Key_F11);
        writeFile(_ui->scratchFile("cut.tflite"), contentsOf("tests/data/traps/lstm_plain.tflite").left(500));
        _ui->press(Qt::CTRL | Qt::Key_O);
        _ui->typeFileName(_ui->scratchFile("cut.tflite"));
        GS_CONTAINS(_ui->find<QMessageBox>().text(), "cut.tflite: the file ends at byte 500");
        QCOMPARE(title(), "Step 1 of 10 · lstm-into-cells");
    }

    void namesStayText() {
        writeFile(_ui->scratchFile("odd.gsir"),
                  R"(graph main("<b>x</b>": f32[2]) -> ("<img src=y>") { "<img src=y>" = TANH("<b>x</b>") })");
        _ui->open(_ui->scratchFile("odd.gsir"));
        _ui->clickNode("<img src=y>");
        GS_CONTAINS(_ui->inspected(), "<img src=y>");
        GS_CONTAINS(_ui->inspected(), "<b>x</b>");
    }

    void theThemeReachesTheCanvas() {
        _ui->open(sample);
        const auto lightness = [&] {
            return _ui->find<views::Canvas>("after").grab().toImage().pixelColor(2, 2).lightness();
        };
        _ui->choose({"View", "Theme", "Dark"});
        QVERIFY(lightness() < 64);
        _ui->choose({"View", "Theme", "Light"});
        QVERIFY(lightness() > 192);
    }
};
GS_SUITE(WindowTest, "window");

} // namespace gs::test

#include "window_test.moc"
