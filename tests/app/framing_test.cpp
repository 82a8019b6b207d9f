#include "tests/support/driver.h"
#include "tests/support/suite.h"
#include "views/canvas/graph_view.h"
#include "views/canvas/legend_view.h"
#include "views/canvas/minimap.h"
#include "views/drawing/layout/metrics.h"

namespace gs::test {

/// These tests see to it that a small window shows each change whole.
class FramingTest : public QObject {
    Q_OBJECT

    std::optional<Driver> _ui;

    const views::Diagram& diagram(Side side = Side::After) { return _ui->diagramModel().diagram(side); }

    /// The result has the places of the caption, the minimap and the legend, in the canvas's coordinates.
    QList<QRectF> coversOf(const views::Canvas& canvas) {
        QList<QRectF> covers{{0, 0, 70, 32}};
        const QList<QWidget*> overlays{_ui->window().findChild<views::Minimap*>(),
                                       _ui->window().findChild<views::LegendView*>()};
        for (const QWidget* overlay : overlays)
            if (overlay->isVisible())
                covers.append(QRect(canvas.mapFromGlobal(overlay->mapToGlobal(QPoint())), overlay->size()));
        return covers;
    }

    QString flawOn(Side side, const views::Box& box) {
        const views::Canvas& canvas = _ui->canvas(side);
        const QRectF card = canvas.transform().mapRect(diagram(side).frameOf(box, side));
        if (!QRectF(canvas.rect()).contains(card))
            return "a card is cut off";
        if (std::ranges::any_of(coversOf(canvas), [&](const QRectF& cover) { return cover.intersects(card); }))
            return "a card is covered";
        return _ui->diagramModel().camera().zoom() < views::metrics::leastZoomForTitles ? "a card is too small to read"
                                                                                        : "";
    }

    QString flawInStep() {
        std::size_t shown = 0;
        for (const Side side : {Side::Before, Side::After}) {
            for (const views::Box& box : diagram(side).boxes) {
                if (box.mark == views::Mark::None || !box.cardOn(side))
                    continue;
                ++shown;
                if (QString flaw = flawOn(side, box); !flaw.isEmpty())
                    return flaw;
            }
        }
        return shown == 0 ? "no card is marked" : "";
    }

    void openLstm(int timesteps) {
        _ui->openText("graph main(x: f32[1," + QByteArray::number(timesteps) +
                      ",4]) -> (y) {\n"
                      "w = const f32[4,4] random(1)\nb = const f32[4] random(2)\nh = var f32[1,4]\nc = var f32[1,4]\n"
                      "y = UNIDIRECTIONAL_SEQUENCE_LSTM(x, w,w,w,w, w,w,w,w, _,_,_, b,b,b,b, _,_, h,c) "
                      "fused_activation_function=TANH }");
    }

private Q_SLOTS:
    void init() { _ui.emplace(QSize(1280, 720)); }
    void cleanup() { _ui.reset(); }

    /// GRAPHSTEP_MODELS may list other files, with colons between them.
    void everyStepIsInItsPanes_data() {
        QTest::addColumn<QString>("path");
        const QStringList own{"resources/samples/keyword_spotter.gsir",  "resources/samples/from_pytorch.gsir",
                              "tests/data/graphdef/tiny_cnn.pb",         "tests/data/converted/lstm_keras3.tflite",
                              "tests/data/traps/lstm_everything.tflite", "tests/data/traps/lstm_bidirectional.tflite"};
        const QStringList others = qEnvironmentVariable("GRAPHSTEP_MODELS").split(':', Qt::SkipEmptyParts);
        for (const QString& path : others.empty() ? own : others)
            QTest::newRow(qPrintable(QFileInfo(path).fileName())) << path;
    }

    void everyStepIsInItsPanes() {
        const QFETCH(QString, path);
        _ui->open(path);
        if (QWidget* question = QApplication::activePopupWidget())
            question->close();
        QVERIFY(_ui->document().stepCount() > 0);
        while (_ui->document().nextStep()) {
            QTest::keyClick(_ui->window().windowHandle(), Qt::Key_F11);
            QVERIFY(QTest::qWaitFor([&] { return !_ui->diagramModel().isLayingOut(); }, 60'000));
            const Step* step = _ui->document().currentStep();
            QVERIFY(step);
            const QString flaw = flawInStep();
            QVERIFY2(flaw.isEmpty(),
                     qPrintable(flaw + toQt(fmt::format(" in step {}, {}", toCount(step->number), step->name()))));
        }
    }

    void theCanvasHasHalfOfTheWindow() {
        _ui->open("resources/samples/keyword_spotter.gsir");
        _ui->press(Qt::Key_F11);
        const QSize canvas = _ui->find<views::GraphView>().size();
        QCOMPARE(_ui->window().size(), QSize(1280, 720));
        QVERIFY(2 * canvas.width() * canvas.height() >= 1280 * 720);
    }

    void theWindowFitsASmallScreen() {
        _ui->open("resources/samples/keyword_spotter.gsir");
        _ui->press(Qt::Key_F5);
        _ui->window().resize(640, 340);
        _ui->settle();
        QCOMPARE(_ui->window().size(), QSize(640, 340));
    }

    void aReplacementStandsWhereTheOldOperatorStood() {
        _ui->openText("graph main(x: f32[1,6]) -> (y) { a = TANH(x)\n order = const i32[2] [1, 0]\n b = TRANSPOSE(a, "
                      "order)\n y = EXP(b) }");
        _ui->press(Qt::Key_F11);
        QCOMPARE(operatorsOf(_ui->document().model()), "TANH RESHAPE EXP");
        QCOMPARE(_ui->placeOf("b", Side::After), _ui->placeOf("b", Side::Before));
        _ui->clickNode("b", Side::Before);
        QVERIFY(_ui->inspected().startsWith("Transpose"));
        _ui->clickNode("b", Side::After);
        QVERIFY(_ui->inspected().startsWith("Reshape"));
    }

    void aWholeRunHasALayoutForEachSideAndLightsOrigins() {
        _ui->open("tests/data/graphdef/tiny_cnn.pb");
        _ui->press(Qt::Key_F5);
        _ui->press({"Ctrl+D"});
        QVERIFY(_ui->diagramModel().panes().areApart());
        QVERIFY(
            std::ranges::all_of(diagram().boxes, [](const views::Box& box) { return static_cast<bool>(box.after); }));

        const Model& model = _ui->document().model();
        const NodeId convolution =
            *std::ranges::find(model.nodesOf(model.mainGraph()), Op::Conv2D, [&](NodeId id) { return model[id].op; });
        _ui->clickNode(nameOf(model, model[convolution]));
        std::set<Op> lit;
        for (const views::BoxId id : diagram(Side::Before).boxes.ids())
            if (_ui->diagramModel().emphasis(Side::Before).isLit[id])
                lit.insert((*_ui->document().original())[diagram(Side::Before).boxes[id].node].op);
        QVERIFY(lit.contains(Op::TfConv2D));
        QVERIFY(!lit.contains(Op::TfSoftmax));
    }

    void anExcerptSetsTheRestAsideUntilThatIsUnfolded() {
        openLstm(28);
        _ui->press(Qt::Key_F11);
        QCOMPARE(diagram().cards[_ui->box("Unrolled LSTM").after].rows[0].label, "28 timesteps");
        _ui->clickRow("8 lstm-cell-into-gates");
        QVERIFY(diagram().boxes.size() < 24);
        const auto leadsDown = [&](const views::Link& link) {
            return diagram().boxes[link.from].frame.top() < diagram().boxes[link.to].frame.top();
        };
        QVERIFY(std::ranges::all_of(diagram().links, leadsDown));
        _ui->press({"Ctrl+0"});
        _ui->doubleClickNode("Later");
        QVERIFY(!diagram().isExcerpt);
        QVERIFY(diagram().boxes.size() > 28);
    }

    void anUnfoldingAndASearchHitAreInView() {
        openLstm(28);
        _ui->press(Qt::Key_F5);
        _ui->press({"Ctrl+F"});
        _ui->type("t20/h/gates");
        _ui->press(Qt::Key_Return);
        QCOMPARE(flawOn(Side::After, diagram().boxes[_ui->diagramModel().selectedBox()]), "");
        _ui->clickButton("Hide the details");
        _ui->press({"Ctrl+["});
        _ui->doubleClickNode("t20");
        const views::BlockId cell = diagram().blockAround(_ui->diagramModel().selectedBox());
        QCOMPARE(diagram().outline.blocks[cell].label, "t20");
        for (const views::BoxId id : diagram().boxes.ids())
            if (diagram().blockAround(id) == cell)
                QVERIFY(_ui->diagramModel().camera().visible().contains(diagram().boxes[id].frame));
    }
};
GS_SUITE(FramingTest, "framing");

} // namespace gs::test

#include "framing_test.moc"
