#include "tests/support/driver.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"
#include "views/panels/noise_table.h"
#include "views/panels/step_header.h"

#include <QAbstractItemModelTester>
#include <QJsonArray>
#include <QJsonDocument>
#include <QMessageBox>
#include <QTableView>

namespace gs::test {

class RealDataTest : public QObject, private Shell {
    Q_OBJECT

    /// TensorFlow has measured this on the twins.
    const QJsonObject _measured = QJsonDocument::fromJson(contentsOf("tests/data/twins/measured.json")).object();

    Floats firstResult() const {
        const npy::Array array = readArray("out/output_0.npy");
        return array.data.elements<float>(array.data.size() / sizeof(float));
    }

private Q_SLOTS:
    void init() {
        startAfresh();
        for (const QString& path : filesIn("tests/data/twins"))
            writeFile(at(QFileInfo(path).fileName()), contentsOf(path));
        writeFile(at("sub.gsir"), "graph main(a: f32[2], b: f32[2]) -> (y) { y = SUB(a, b) }");
        writeFile(at("neg.gsir"), "graph main(x: f32[1,2]) -> (y) { y = NEG(x) }");
    }

    void twinsAreMeasuredAsTensorFlowMeasuresThem() {
        const Ended ended =
            graphstep("float.tflite --diff int8.tflite --feed samples.npy --labels labels.npy --report report.json");
        QCOMPARE(ended.status, 1);
        GS_CONTAINS(ended.out, "40 samples from " + at("samples.npy"));
        QVERIFY2(!ended.out.contains("removed") && !ended.out.contains("added"), qPrintable(ended.out));
        const QJsonObject json = report();
        QCOMPARE(json["verdict"], "approximates");
        QVERIFY(std::abs(json["snr_db"].toDouble() - _measured.value("snr_db").toDouble()) < 1e-3);
        for (const char* share : {"same", "before", "after"})
            QCOMPARE(json["top1"][share].toDouble(), _measured[share].toDouble());
        QCOMPARE(json["data"]["samples"], 40);
        QCOMPARE(json["tensors"].toArray().last()["snr_db"].toDouble(), json["snr_db"].toDouble());
    }

    void aLayerIsComparedWithAllThatItHasSwallowed() {
        writeFile(at("plain.gsir"), contentsOf("resources/samples/keyword_spotter.gsir"));
        for (const QString options : {"", " --strip"}) {
            QCOMPARE(graphstep("plain.gsir --apply-passes fold-batchnorm -o folded.tflite" + options).status, 0);
            QCOMPARE(graphstep("plain.gsir --diff folded.tflite --report report.json").status, 1);
            const QJsonArray tensors = report()["tensors"].toArray();
            QCOMPARE(tensors.size(), 12);
            // A float32 has 24 bits, which are about 140 dB.
            for (const QJsonValue tensor : tensors)
                QVERIFY2(tensor["snr_db"].toDouble() > 120, qPrintable(tensor["name"].toString()));
        }
    }

    void clippingIsALossOnlyIfAReaderCanTell() {
        const QByteArray floats = "graph main(x: f32[1,4]) -> (y) {\n a = ADD(x, x)\n y = READER(a)\n}";
        const QByteArray integers = R"(graph main(x: i8[1,4] quant(scale=0.125, zero_point=0)) -> (y) {
            a: i8[1,4] quant(scale=0.25, zero_point=-116) = ADD(x, x)
            y: i8[1,4] quant(scale=0.25, zero_point=-116) = READER(a)
        })";
        // The sums are on the grid, but for -8, which is clipped to -3. A hard swish is zero from -3 down.
        writeArray("x.npy", {-4, -1, 1, 2});
        const double clipped = 10 * std::log10((64.0 + 4 + 4 + 16) / 25);
        for (const auto& [reader, expected] : {std::pair("HARD_SWISH", 200.0), std::pair("ABS", clipped)}) {
            writeFile(at("a.gsir"), QByteArray(floats).replace("READER", reader));
            writeFile(at("b.gsir"), QByteArray(integers).replace("READER", reader));
            graphstep("a.gsir --diff b.gsir --feed x.npy --report report.json");
            const QJsonObject sum = report()["tensors"].toArray().at(1).toObject();
            QCOMPARE(sum["name"], "a");
            QVERIFY2(std::abs(sum["snr_db"].toDouble() - expected) < 1e-3, reader);
        }
    }

    void theLargestDifferenceIsNamed_data() {
        QTest::addColumn<QByteArray>("type");
        QTest::newRow("floats") << QByteArray("f32");
        QTest::newRow("integers") << QByteArray("i32");
    }
    void theLargestDifferenceIsNamed() {
        QFETCH(const QByteArray, type);
        const QByteArray model = "graph main() -> (y) {\n c = const " + type + "[3] [NUMBERS]\n y = ADD(c, c)\n}";
        writeFile(at("a.gsir"), QByteArray(model).replace("NUMBERS", "1, 100, 7"));
        writeFile(at("b.gsir"), QByteArray(model).replace("NUMBERS", "9, 120, 7"));
        GS_CONTAINS(graphstep("a.gsir --diff b.gsir").out, "[1] is 240, but was 200");
    }

    void theLeastRatioAloneDecides() {
        const QString command = "float.tflite --diff int8.tflite --feed samples.npy --min-snr %1";
        QCOMPARE(graphstep(command.arg(_measured.value("snr_db").toDouble() - 0.1)).status, 0);
        const Ended ended = graphstep(command.arg(_measured.value("snr_db").toDouble() + 0.1));
        QCOMPARE(ended.status, 1);
        GS_CONTAINS(ended.err, "below the");
        QCOMPARE(graphstep("float.tflite --diff neg.gsir --min-snr -100").status, 1);
    }

    void aLooseToleranceDoesNotPassTheLeastRatio() {
        writeFile(at("off.gsrule"), "rule off \"-x = -1.1 x\" {\n match { y = NEG(x) }\n replace { k = const f32[] "
                                    "[-1.1]\n y = MUL(x, k) }\n}");
        writeArray("x.npy", {1, 2, 3, 4}, Shape{2, 1, 2});
        const QString command = "neg.gsir --rules off.gsrule --tolerance 0.5 --feed x.npy -o out.tflite --min-snr ";
        // An error of a tenth is 20 dB.
        QCOMPARE(graphstep(command + "20.1").status, 1);
        QVERIFY(!QFile::exists(at("out.tflite")));
        QCOMPARE(graphstep(command + "19.9").status, 0);
    }

    void aLateSampleIsCheckedToo() {
        writeFile(at("odd.gsir"), "graph main(x: f32[1,2]) -> (y) {\n a = const f32[] [3]\n s = MUL(x, a)\n"
                                  "c = const f32[] [37]\n y = GREATER(s, c) }");
        writeFile(at("other.gsir"), contentsOf(at("odd.gsir")).replace("[3]", "[3.1]"));
        Floats samples(2000, 1.0F);
        samples[1500] = 12;
        writeArray("x.npy", samples, Shape{1000, 2});
        GS_CONTAINS(graphstep("odd.gsir --diff other.gsir --feed x.npy --report report.json").out, "in sample 750");
        QCOMPARE(report()["verdict"], "differs");
    }

    void anArchiveFeedsEachInputByName() {
        QCOMPARE(graphstep("sub.gsir --feed two_inputs.npz --run out").status, 0);
        QCOMPARE(toString(readArray("out/output_0.npy").type), "f32[2,2]");
        QCOMPARE(firstResult(), (Floats{9, 18, 27, 46}));
    }

    void aFolderIsReadInTheOrderOfItsNumbers() {
        QDir().mkdir(at("samples"));
        writeArray("samples/10.npy", {5, 6});
        writeArray("samples/2.NPY", {1, 2, 3, 4}, Shape{2, 2});
        writeFile(at("samples/notes.txt"), "Recorded on a Tuesday.");
        QCOMPARE(graphstep("neg.gsir --feed samples --run out").status, 0);
        QCOMPARE(firstResult(), (Floats{-1, -2, -3, -4, -5, -6}));
    }

    void realNumbersAreQuantizedAndTheClippedOnesCounted() {
        writeFile(at("q.gsir"),
                  "graph main(x: i8[4] quant(scale=0.5, zero_point=100)) -> (y) { y: f32[4] = DEQUANTIZE(x) }");
        writeArray("x.npy", {-1.2F, 13.5F, 14, -200});
        GS_CONTAINS(graphstep("q.gsir --feed x.npy --run out").err,
                    "2 of 4 values were clipped to its range of -114 to 13.5");
        QCOMPARE(firstResult(), (Floats{-1, 13.5F, 13.5F, -114}));
    }

    void aShapeWithTwoReadingsIsMentioned() {
        writeFile(at("open.gsir"), "graph main(x: f32[?,2]) -> (y) { y = NEG(x) }");
        writeArray("x.npy", Floats(6), Shape{3, 2});
        GS_CONTAINS(graphstep("open.gsir --feed x.npy --run out").err,
                    "is read as 1 sample of [3,2]. It could also be 3 samples of [1,2]");
    }

    void stateStartsAfreshOnEachSample() {
        writeFile(at("rnn.gsir"), R"(graph main(x: f32[1,1]) -> (y) {
              one = const f32[1,1] [1]
              bias = const f32[1] [0]
              h = var f32[1,1]
              y = RNN(x, one, one, bias, h) fused_activation_function=RELU
            })");
        writeArray("x.npy", {1, 2, 3}, Shape{3, 1, 1});
        QCOMPARE(graphstep("rnn.gsir --feed x.npy --run out").status, 0);
        QCOMPARE(firstResult(), (Floats{1, 2, 3}));
    }

    void badDataIsNamed_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* arguments, const char* message) {
            QTest::newRow(message) << arguments << message;
        };
        row("--feed samples.npy --labels two.npy", "two.npy: it has 2 labels, but the data has 40 samples");
        row("--feed samples.npy --labels eighty.npy", "it has 80 labels");
        row("--feed samples.npy --labels half.npy", "half.npy: label 0 is 0.5");
        row("--labels labels.npy", "labels need data");
        row("--feed two.npy", "two.npy: it holds f32[2], but the input");
        row("--feed cut.npy", "cut.npy: the file ends");
        row("--feed empty", "empty: the folder has no .npy or .npz files");
        row("--feed two_inputs.npz", "two_inputs.npz: it has no array for the input");
        row("--min-snr loud", "a number of decibels");
        row("--min-snr 3 --no-verify", "exclude each other");
    }
    void badDataIsNamed() {
        QFETCH(const QString, arguments);
        QFETCH(const QString, message);
        writeArray("two.npy", {1, 2});
        writeArray("eighty.npy", Floats(80));
        writeArray("half.npy", Floats(40, 0.5F));
        writeFile(at("cut.npy"), contentsOf(at("samples.npy")).left(5000));
        QDir().mkdir(at("empty"));
        const Ended ended = graphstep("float.tflite --diff int8.tflite " + arguments);
        QCOMPARE(ended.status, 2);
        GS_CONTAINS(ended.err, message);
    }

    void aWorkspaceKeepsTheDataAndTheGate() {
        QCOMPARE(graphstep("int8.tflite --apply-passes cleanup --feed samples.npy --labels labels.npy --min-snr 90 "
                           "--save-workspace w.graphstep")
                     .status,
                 0);
        QCOMPARE(graphstep("w.graphstep --report report.json").status, 0);
        QCOMPARE(report().value("top1")["after"].toDouble(), _measured.value("after").toDouble());
        QFile::remove(at("samples.npy"));
        const Ended ended = graphstep("w.graphstep -o out.tflite");
        QCOMPARE(ended.status, 1);
        GS_CONTAINS(ended.err, "samples.npy");
    }

    void theWindowNamesTheLayerThatLosesMost() {
        Driver ui;
        ui.open(at("float.tflite"));
        ui.choose({"File", "Compare…"});
        ui.typeFileName(at("int8.tflite"));
        ui.choose({"File", "Load input data…"});
        ui.typeFileName(at("samples.npy"));
        GS_CONTAINS(ui.find<views::StepHeader>().verdictText(),
                    QString("≈ Signal to noise: %1 dB").arg(_measured.value("snr_db").toDouble(), 0, 'f', 1));

        ui.clickTab("Noise");
        auto& table = ui.find<QTableView>();
        const QAbstractItemModelTester tester(table.model());
        const TensorLoss& worst = *ui.document().comparison()->verdict.measurements->worstTensors(1).at(0);
        QTest::mouseClick(table.viewport(), Qt::LeftButton, {}, table.visualRect(table.model()->index(0, 0)).center());
        QCOMPARE(ui.document().selection().node, worst.node);
        QCOMPARE(operatorNameOf(ui.document().model()[worst.node]), worst.operatorName);

        ui.press({"Ctrl+S"});
        ui.typeFileName(at("twins.graphstep"));
        ui.open(at("twins.graphstep"));
        QCOMPARE(ui.document().comparison()->verdict.measurements->samples, 40U);
        QVERIFY(ui.document().comparison()->verdict.approximates());
    }
};
GS_SUITE(RealDataTest, "real_data");

} // namespace gs::test

#include "real_data_test.moc"
