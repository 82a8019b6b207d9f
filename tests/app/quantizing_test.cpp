#include "tests/support/driver.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"
#include "views/panels/step_header.h"

#include <QJsonArray>
#include <QMessageBox>
#include <QRegularExpression>
#include <cmath>

namespace gs::test {

/// These tests quantize as a user does, on the command line and in the window.
class QuantizingTest : public QObject, private Shell {
    Q_OBJECT

    static Floats waves(std::size_t count) {
        Floats numbers(count);
        for (std::size_t index = 0; index < count; ++index)
            numbers[index] = std::sin(static_cast<float>(index * index % 1009));
        return numbers;
    }

    static bool hasFloats(const Model& model) {
        return std::ranges::any_of(model.valuesOf(model.mainGraph()),
                                   [&](ValueId id) { return isFloat(model[id].type.element); });
    }

    double decibels() const { return report()["snr_db"].toDouble(); }

    const QString _quantize = "pressure.gsir --apply-passes quantize --feed x.npy --report report.json ";

private Q_SLOTS:
    void init() {
        startAfresh();
        // Eight bits leave the pressure a step of about 4, so its change of about 7 keeps some 16 dB.
        writeFile(at("pressure.gsir"), R"(graph main(x: f32[1,4]) -> (y) {
            usual = const f32[] [1000]
            gain = const f32[4] [9, 12, 10, 8]
            weather = MUL(x, gain)
            pressure = ADD(weather, usual)
            y = SUB(pressure, usual)
        })");
        writeArray("x.npy", waves(400), Shape{100, 1, 4});
        writeFile(at("lstm.tflite"), contentsOf("tests/data/converted/lstm_keras3.tflite"));
        writeArray("audio.npy", waves(4800), Shape{40, 1, 12, 10});
    }

    void aKerasLstmBecomesIntegersOnly() {
        const Ended ended = graphstep("lstm.tflite --apply-passes unroll-loops,cleanup,quantize --port-type i8 "
                                      "--feed audio.npy --min-snr 30 --require-checked -o int8.tflite");
        QCOMPARE(ended.status, 0);
        const Model before = modelAt(at("lstm.tflite"));
        const Model after = modelAt(at("int8.tflite"));
        QVERIFY(!hasFloats(after));
        const Signature::Port& port = after.manifest().signatures.at(0).inputs.at(0);
        QCOMPARE(port.name, before.manifest().signatures.at(0).inputs.at(0).name);
        QCOMPARE(port.value, after[after.mainGraph()].inputs.at(0));
        QCOMPARE(graphstep("lstm.tflite --diff int8.tflite --feed audio.npy --min-snr 30").status, 0);
    }

    void theAdviceMendsTheLoss() {
        const QString out = graphstep(_quantize).out;
        QCOMPARE(report()["verdict"], "approximates");
        QCOMPARE(report()["steps"][0]["verdict"], "approximates");
        QVERIFY(decibels() > 10 && decibels() < 20);
        for (const char* advice : {"To keep it in float: (.*)", "To give it int16: (.*)"}) {
            QCOMPARE(graphstep(_quantize + QRegularExpression(advice).match(out).captured(1)).status, 0);
            QVERIFY2(decibels() > 35, qPrintable(out));
        }
    }

    void aLowRatioStopsTheExport() {
        QCOMPARE(graphstep(_quantize + "--min-snr 30 -o out.tflite").status, 1);
        QVERIFY(!QFile::exists(at("out.tflite")));
    }

    void whatIsMissingIsNamed_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* arguments, const char* message) {
            QTest::newRow(message) << arguments << message;
        };
        row("--apply-passes quantize", "it needs real data, to see the range of each tensor. Give some with --feed");
        row("--apply-passes quantize --feed nan.npy", "every sample of the data holds NaN");
        row("--port-type i8", "only real data can tell its range");
        row("--port-type z=i8 --feed x.npy", "no input or output \"z\"");
        row("--port-type i4", "f32, i8, u8 or i16");
    }
    void whatIsMissingIsNamed() {
        QFETCH(const QString, arguments);
        QFETCH(const QString, message);
        writeArray("nan.npy", Floats(4, std::nanf("")));
        const Ended ended = graphstep("pressure.gsir -o out.tflite " + arguments);
        QCOMPARE(ended.status, 2);
        GS_CONTAINS(ended.err, message);
        QVERIFY(!QFile::exists(at("out.tflite")));
    }

    void aSampleWithNanIsLeftOut() {
        Floats numbers = waves(400);
        numbers[1] = std::nanf("");
        writeArray("x.npy", numbers, Shape{100, 1, 4});
        const Ended ended = graphstep(_quantize);
        QCOMPARE(ended.status, 0);
        GS_CONTAINS(ended.err, "NaN or an infinity is in 1 sample");
        QCOMPARE(report()["passes"][0]["warnings"].toArray().size(), 1);
        QVERIFY(decibels() > 10);
    }

    void aWorkspaceGivesTheSameFileWithoutItsData() {
        const QString more = "--skip 1 --apply 2=operator-into-int16 --port-type y=u8 ";
        QCOMPARE(graphstep(_quantize + more + "--save-workspace w.graphstep -o first.tflite").status, 0);
        QFile::remove(at("x.npy"));
        QCOMPARE(graphstep("w.graphstep -o second.tflite").status, 0);
        QCOMPARE(contentsOf(at("second.tflite")), contentsOf(at("first.tflite")));
    }

    void theWindowTakesAKerasLstmToIntegers() {
        Driver ui;
        ui.open(at("lstm.tflite"));
        ui.choose({"Passes", "Add a pass", "quantize"});
        ui.press({"F5"});
        ui.press({"Ctrl+E"});
        GS_CONTAINS(ui.find<QMessageBox>().text(), "quantize has not done its work");
        ui.clickButton("Cancel");
        ui.clickLink("Load data…", 1, "Worth a look");
        ui.typeFileName(at("audio.npy"));
        ui.choose({"Passes", "Port types", "All in i8"});
        ui.press({"F5"});
        GS_CONTAINS(ui.find<views::StepHeader>().verdictText(), "≈ Whole model");
        ui.press({"Ctrl+E"});
        ui.typeFileName(at("int8.tflite"));
        QVERIFY(!hasFloats(modelAt(at("int8.tflite"))));
    }

    void theSummaryOffersWiderTypes_data() {
        QTest::addColumn<QString>("link");
        QTest::addColumn<QString>("type");
        QTest::newRow("float") << "Keep it in float"
                               << "f32[1,4]";
        QTest::newRow("int16") << "Give it int16"
                               << "i16[1,4]";
    }
    void theSummaryOffersWiderTypes() {
        QFETCH(const QString, link);
        QFETCH(const QString, type);
        Driver ui;
        ui.open(at("pressure.gsir"));
        ui.drop(at("x.npy"));
        ui.choose({"Passes", "Add a pass", "quantize"});
        ui.press({"F5"});
        GS_CONTAINS(ui.page("Worth a look").toPlainText(), "Sub y loses");
        ui.clickLink(link, 1, "Worth a look");
        ui.press({"Ctrl+S"});
        ui.typeFileName(at("wider.graphstep"));
        ui.open(at("wider.graphstep"));
        const Model& model = ui.document().model();
        QCOMPARE(toQt(toString(model[model.findValue("pressure")].type)), type);
        QVERIFY(ui.document().branch().verdict->snr > 35);
    }

    void theWindowAsksLeaveToLoseAccuracy() {
        Driver ui;
        ui.openText(QByteArray::fromStdString(ruleNamed("hybrid-lstm-into-cells").example));
        ui.press({"F5"});
        ui.clickRow("hybrid-lstm-into-cells");
        ui.clickLink("Allow the loss");
        QVERIFY(ui.document().plan().options.allowsLoss);
        QVERIFY(!operatorsOf(ui.document().model()).contains("LSTM"));
    }
};
GS_SUITE(QuantizingTest, "quantizing");

} // namespace gs::test

#include "quantizing_test.moc"
