#include "tests/support/driver.h"
#include "tests/support/planted.h"
#include "tests/support/suite.h"
#include "views/panels/step_header.h"

#include <QStatusBar>

#include <QClipboard>

namespace gs::test {

/// These tests look at how a run ends.
class ResultTest : public QObject {
    Q_OBJECT

    static constexpr const char* spotter = "resources/samples/keyword_spotter.gsir";
    const Pass _mistake{"mistake", "", {&planted::mulThroughRelu}};
    std::optional<Driver> _ui;

    views::StepHeader& header() { return _ui->find<views::StepHeader>(); }
    QString remarks() { return _ui->page("Worth a look").toPlainText(); }
    void follow(const QString& link) { _ui->clickLink(link, 1, "Worth a look"); }

    /// Its first or its last operator is one that Graphstep does not know.
    static QByteArray graphDefOf(bool isAtFront) {
        std::vector<std::string> ops{"Relu", "Tanh", "Sigmoid"};
        ops.insert(isAtFront ? ops.begin() : ops.end(), "Lgamma");
        const std::string shape = "shape { dim { size: 1 } dim { size: 4 } }";
        std::string text = "node { name: 't0' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } attr { "
                           "key: 'shape' value { " +
                           shape + " } } }";
        for (std::size_t index = 0; index < ops.size(); ++index)
            text += fmt::format(
                "node {{ name: 't{}' op: '{}' input: 't{}' attr {{ key: 'T' value {{ type: DT_FLOAT }} }} }}",
                index + 1, ops[index], index);
        return QByteArray::fromStdString(text);
    }

private Q_SLOTS:
    void init() { _ui.emplace(); }
    void cleanup() { _ui.reset(); }

    void aRunEndsOnItsSummary() {
        _ui->open(spotter);
        _ui->press(Qt::Key_F5);
        QCOMPARE(header().title(), "Result");
        GS_CONTAINS(header().verdictText(), "✓ Whole model agrees");
        GS_CONTAINS(_ui->row("fold-batchnorm").data().toString(), "1 missed");
        GS_CONTAINS(remarks(), "The file grows from");
        GS_CONTAINS(remarks(), "its RELU runs before the Mul");

        _ui->clickButton("Export…");
        _ui->typeFileName(_ui->scratchFile("out.tflite"));
        const auto size = static_cast<double>(QFileInfo(_ui->scratchFile("out.tflite")).size());
        QVERIFY(_ui->page("Costs").toPlainText().trimmed().endsWith(toQt(formatBytes(size))));

        _ui->press({"Shift+F11"});
        QCOMPARE(header().title(), "Step 10 of 10 · same-shape");
        _ui->press(Qt::Key_F11);
        QCOMPARE(header().title(), "Result");
    }

    void aStepThatAgreesDoesNotHideOneThatDiffers() {
        _ui->open(spotter);
        _ui->document().changePlan({{{&passNamed("fold-batchnorm")}, {&_mistake}, {&passNamed("remove-reshapes")}}},
                                   "With a mistake");
        _ui->settle();
        _ui->clickRow("7 same-shape");
        QCOMPARE(header().verdictText(), "✓ This step agrees");
        QCOMPARE(header().warning(), "✕ Step 5 differs");
        _ui->clickRow("Result");
        GS_CONTAINS(header().verdictText(), "✕ Whole model differs");
        follow("Step 5");
        QCOMPARE(_ui->document().position(), StepNumber{5});
    }

    void whatBlocksTheExportIsCutOff_data() {
        QTest::addColumn<bool>("isAtFront");
        QTest::newRow("front end") << true;
        QTest::newRow("back end") << false;
    }

    void whatBlocksTheExportIsCutOff() {
        const QFETCH(bool, isAtFront);
        writeFile(_ui->scratchFile("frozen.pbtxt"), graphDefOf(isAtFront));
        _ui->open(_ui->scratchFile("frozen.pbtxt"));
        _ui->clickRow("Result");
        QCOMPARE(header().warning(), "✕ Cannot be exported");
        GS_CONTAINS(_ui->row("lower-tf").data().toString(), "block the export");
        QVERIFY(!remarks().contains("--"));
        _ui->clickTab(toQt(fmt::format("Problems ({})", _ui->diagramModel().problems().all().size())));
        _ui->clickTab("Summary");
        follow("Cut here");
        if (isAtFront)
            _ui->answer("1x4");
        _ui->press(Qt::Key_F5);
        QCOMPARE(header().warning(), "");
        QCOMPARE(_ui->document().model().nodeCount(), 3U);
        GS_CONTAINS(header().verdictText(), "✓ Whole model agrees");
    }

    void aStreamingLayerOffersWhatBecomesOfItsState() {
        _ui->open("tests/data/traps/lstm_one_step_batch2.tflite");
        _ui->clickTab("Summary");
        follow("Pass it in and out");
        QVERIFY(_ui->document().plan().options.state == State::Io);
        QVERIFY(_ui->document().stepCount() > 0);
    }

    void theLastTransposeOffersToPutTheChannelsLast() {
        _ui->open("resources/samples/from_pytorch.gsir");
        _ui->press(Qt::Key_F5);
        GS_CONTAINS(remarks(), "has its channels first");
        follow("Put them last");
        _ui->press(Qt::Key_F5);
        QCOMPARE(operatorsOf(_ui->document().model()), "CONV_2D PRELU DEPTHWISE_CONV_2D ADD RESHAPE FULLY_CONNECTED");
        GS_CONTAINS(header().verdictText(), "✓ Whole model agrees");
        _ui->press(Qt::CTRL | Qt::SHIFT | Qt::Key_C);
        GS_CONTAINS(QGuiApplication::clipboard()->text(), " --channels-last=image --apply-passes ");
    }

    void anExportBeforeTheEndAsks() {
        _ui->open(spotter);
        _ui->clickRow("5 mul-into-conv");
        _ui->press({"Ctrl+E"});
        _ui->clickButton("Export the result");
        _ui->typeFileName(_ui->scratchFile("out.tflite"));
        QCOMPARE(header().title(), "Result");
        QCOMPARE(operatorsOf(modelAt(_ui->scratchFile("out.tflite"))), operatorsOf(_ui->document().model()));
    }

    void anEditThatLeavesOperatorsUnusedSaysSo() {
        _ui->openText("graph main(x: f32[2], z: f32[2]) -> (y) { a = TANH(z)\n b = EXP(a)\n y = ADD(b, x) }");
        const Model& model = _ui->document().model();
        _ui->clickNode("y");
        QVERIFY(
            _ui->editing().make(edit::rewire(model, {model.producer(model.findValue("y")), 0}, model.findValue("x"))));
        _ui->settle();
        GS_CONTAINS(_ui->window().statusBar()->currentMessage(), "leaves 2 operators unused");
        _ui->clickTab("Summary");
        follow("Remove them");
        QCOMPARE(operatorsOf(_ui->document().model()), "ADD");
        QCOMPARE(model[model.mainGraph()].outputs.size(), 1U);
    }

    void aWorkspaceKeepsTheResultAndTheColouring() {
        _ui->open(spotter);
        _ui->press(Qt::Key_F5);
        _ui->choose({"View", "Colour by", "Weights"});
        _ui->choose({"View", "Show names"});
        _ui->press({"Ctrl+S"});
        _ui->typeFileName(_ui->scratchFile("work.graphstep"));
        Driver other;
        other.open(_ui->scratchFile("work.graphstep"));
        QVERIFY(other.document().showsResult());
        QCOMPARE(other.diagramModel().diagram().legend.colouring, Colouring::Weights);
        QVERIFY(other.diagramModel().diagram().names);
    }
};
GS_SUITE(ResultTest, "result");

} // namespace gs::test

#include "result_test.moc"
