#include "core/target/fit.h"
#include "core/target/target_file.h"
#include "tests/support/driver.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"
#include "views/panels/step_header.h"

#include <QJsonArray>
#include <QListWidget>
#include <QMessageBox>
#include <QProcess>

namespace gs::test {

/// These tests take a model to a board as a user does, on the command line and in the window.
class TargetsTest : public QObject, private Shell {
    Q_OBJECT

    QJsonObject verdictOfTarget() const { return report()["target"].toObject(); }

    static QString firstRefusal(const QString& target, std::string_view text) {
        const Fit fit = fitOf(modelOf(text), *orFail(openTarget(target.toStdString())));
        return fit.fits() ? "fits" : toQt(fit.misfits[0].reason);
    }

    const QString _fit = "doorbell.gsir --target small_board.gstarget --apply-passes fit-target,reorder-for-memory ";

private Q_SLOTS:
    void init() {
        startAfresh();
        for (const QString name : {"doorbell.gsir", "small_board.gstarget"})
            writeFile(at(name), contentsOf("resources/samples/" + name));
        writeFile(at("old.gstarget"), contentsOf("tests/data/released/version_1.gstarget"));
    }

    void eachMisfitIsListedAndNothingIsWritten() {
        const Ended ended = graphstep("doorbell.gsir --target small_board.gstarget --report report.json -o out.tflite");
        QCOMPARE(ended.status, 1);
        QVERIFY(!QFile::exists(at("out.tflite")));
        QStringList operators;
        for (const auto& problem : verdictOfTarget()["problems"].toArray())
            operators.append(problem.toObject()["operator"].toString());
        QCOMPARE(operators.join(' '), "DEQUANTIZE TILE GELU CONV_2D");
        GS_CONTAINS(ended.out, "the pass fit-target rewrites it, by its rule tile-into-concat");
        GS_CONTAINS(ended.out, "reorder-for-memory");
    }

    void thePassesMakeItFit() {
        QCOMPARE(
            graphstep(_fit + "--require-checked --report report.json --save-workspace w.graphstep -o a.tflite").status,
            0);
        QVERIFY(verdictOfTarget()["fits"].toBool());
        // One map of 24 × 24 × 16 floats is live at a time, beside the image and the 16 means.
        QCOMPARE(verdictOfTarget()["activation_bytes"].toInt(), 4 * (24 * 24 * 16 + 24 * 24 + 16));
        QFile::remove(at("small_board.gstarget"));
        QCOMPARE(graphstep("w.graphstep -o b.tflite").status, 0);
        QCOMPARE(contentsOf(at("b.tflite")), contentsOf(at("a.tflite")));
    }

    void whatFitsIsLeftAlone() {
        QCOMPARE(graphstep("doorbell.gsir --target tflite --apply-passes fit-target --report report.json").status, 0);
        QCOMPARE(report()["steps"].toArray().size(), 0);
        const Ended ended = graphstep("doorbell.gsir --apply-passes fit-target");
        QCOMPARE(ended.status, 2);
        GS_CONTAINS(ended.err, "--target");
    }

    void noRuleMakesWhatTheTargetRefuses() {
        writeFile(at("swish.gsir"), R"(graph main(x: f32[8]) -> (y) {
            three = const f32[] [3]
            six = const f32[] [6]
            ramp = ADD(x, three) fused_activation_function=RELU6
            product = MUL(x, ramp)
            y = DIV(product, six)
        })");
        writeFile(at("plain.gstarget"), "target \"plain\" extends \"tflite\"\nrefuse HARD_SWISH\n");
        QCOMPARE(graphstep("swish.gsir --apply-passes cleanup -o fused.tflite").status, 0);
        QCOMPARE(operatorsOf(modelAt(at("fused.tflite"))), "HARD_SWISH");
        const Ended ended = graphstep("swish.gsir --apply-passes cleanup --target plain.gstarget");
        QCOMPARE(ended.status, 0);
        GS_CONTAINS(ended.out, "the target would refuse the HardSwish that it makes");
    }

    void limitsSayWhy_data() {
        QTest::addColumn<QString>("target");
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* name, const char* target, const char* text, const char* reason) {
            QTest::newRow(name) << target << text << reason;
        };
        row("type", "tflite-micro", "graph main(x: i64[2]) -> (y) {\n y = ADD(x, x)\n}", "and not in i64");
        row("float", "ethos-u55", "graph main(x: f32[2]) -> (y) {\n y = ADD(x, x)\n}", "does not compute in f32");
        row("operands", "tflite-micro",
            "graph main(x: f32[2]) -> (y) {\n y = CONCATENATION(x, x, x, x, x, x, x, x, x, x, x)\n}", "at most 10");
        row("stale", "tflite-micro",
            "graph main(x: f32[?,5,4]) -> (y) {\n s = const i32[2] [-1, 4]\n y: f32[?,4] = RESHAPE(x, s)\n}",
            "another shape");
        row("rescaling", "tflite-micro",
            "graph main(x: i8[2] quant(scale=0.1, zero_point=0)) -> (y) {\n y: i8[2] quant(scale=0.05, zero_point=0) = "
            "RELU6(x)\n}",
            "does not rescale");
        row("outside", "tflite-micro", "graph main(x: f32[2]) -> (y) {\n y = ABS(x)\n}\nmodel {data_outside=true}",
            "behind the flatbuffer");
        row("excuse", "old.gstarget", "graph main(x: f32[2]) -> (y) {\n y = PRELU(x, x)\n}",
            "the vendor has left it out");
        row("rank", "old.gstarget", "graph main(x: f32[1,1,1,1,2]) -> (y) {\n y = ABS(x)\n}", "it takes 4 axes");
        row("or", "old.gstarget", "graph main(x: f32[1,1,1,1,1]) -> (y) {\n y = ABS(x)\n}", "fits");
        row("release", "old.gstarget", "graph main(x: f32[2]) -> (y) {\n y = GELU(x)\n}",
            "came with TensorFlow Lite 2.9");
    }
    void limitsSayWhy() {
        QFETCH(const QString, target);
        QFETCH(const QString, text);
        QFETCH(const QString, reason);
        GS_CONTAINS(firstRefusal(target.contains('.') ? at(target) : target, text.toStdString()), reason);
    }

    void aMalformedTargetGetsItsLine_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* line, const char* cause) { QTest::newRow(line) << line << cause; };
        row("acept ADD", "accept");
        row("accept CONV2D", "CONV_2D");
        row("accept ADD: int9", "there is no type");
        row("limit ADD: rank(data) < 4 because \"\"", "no line before this one accepts ADD");
        row("limit MUL: rank(filter) < 4 because \"\"", "none of these operators has an operand");
        row("memory 3 pages", "KiB");
    }
    void aMalformedTargetGetsItsLine() {
        QFETCH(const QString, line);
        QFETCH(const QString, cause);
        writeFile(at("bad.gstarget"), "\xef\xbb\xbf"
                                      "target \"bad\"\r\naccept mul\r\n" +
                                          line.toUtf8() + "\r\n");
        const Ended ended = graphstep("doorbell.gsir --target bad.gstarget");
        QCOMPARE(ended.status, 2);
        GS_CONTAINS(ended.err, "bad.gstarget:3");
        GS_CONTAINS(ended.err, cause);
    }

    void anOfflinePlanIsFollowed() {
        // Both tensors are placed at 0, so the operator works in place.
        const std::string graph = "graph main(x: f32[400]) -> (y) {\n y = TANH(x)\n}\n";
        const std::string plan = "metadata OfflineMemoryAllocation x\"0100000000000000020000000000000000000000\"\n";
        QCOMPARE(planArena(modelOf(graph)).plannedBytes, 3200);
        QCOMPARE(planArena(modelOf(graph + plan)).plannedBytes, 1600);
    }

    void aCArrayHoldsTheFileAndCompiles() {
        QCOMPARE(graphstep(_fit + "--rename 'scores=*/\\' --strip -o 2-bell.cc").status, 0);
        QCOMPARE(graphstep(_fit + "--rename 'scores=*/\\' --strip -o bell.tflite").status, 0);
        QVERIFY(!contentsOf(at("bell.tflite")).contains("blobs"));
        GS_CONTAINS(QString(contentsOf(at("2-bell.h"))), "resolver.AddAveragePool2D()");
        QVERIFY(!contentsOf(at("2-bell.h")).contains("AddTile"));
        writeFile(at("main.cc"), R"(#include "2-bell.h"
            #include <cstdio>
            int main() { return std::fwrite(model_2_bell_data, model_2_bell_size, 1, stdout) != 1; })");
        QProcess shell;
        shell.setWorkingDirectory(at("."));
        shell.start("sh", {"-c", "c++ -Wall -Werror main.cc 2-bell.cc && ./a.out"});
        QVERIFY(shell.waitForFinished());
        QCOMPARE(shell.readAllStandardOutput(), contentsOf(at("bell.tflite")));

        writeFile(at("own.h"), "// Mine.");
        QCOMPARE(graphstep(_fit + "-o own.cc").status, 2);
        QCOMPARE(contentsOf(at("own.h")), "// Mine.");
    }

    void keptStateHasOneInitializer() {
        writeFile(at("two.gsir"), R"(graph main(x: f32[1,2]) -> (y) {
            w = const f32[2,2] random(1)
            b = const f32[2] random(2)
            h1 = var f32[1,2]
            h2 = var f32[1,2]
            first = RNN(x, w, w, b, h1) fused_activation_function=RELU_N1_TO_1
            y = RNN(first, w, w, b, h2) fused_activation_function=TANH
        })");
        QCOMPARE(graphstep("two.gsir --apply-passes unroll-rnn --state keep --require-checked -o kept.tflite").status,
                 0);
        QCOMPARE(modelAt(at("kept.tflite")).graphs().size(), 2U);
        QCOMPARE(graphstep("kept.tflite --target tflite-micro").status, 0);
    }

    void aLongLayerIsUnrolledToItsEnd() {
        writeFile(at("long.gsir"), R"(graph main(x: f32[1,300,2]) -> (y) {
            w = const f32[2,2] random(1)
            b = const f32[2] random(2)
            h = var f32[1,2]
            y = UNIDIRECTIONAL_SEQUENCE_RNN(x, w, w, b, h) fused_activation_function=TANH
        })");
        const Ended ended = graphstep("long.gsir --target tflite-micro --apply-passes fit-target --no-verify");
        QVERIFY2(ended.status == 0, qPrintable(ended.err));
    }

    void aSignatureIsKeptAndAnInputPinned() {
        writeFile(at("two.gsir"), R"(graph first(a: f32[2]) -> (b) {
            b = TANH(a)
        }
        graph second(x: f32[2], gain: f32[2]) -> (y) {
            y = MUL(x, gain)
        }
        signature encode @first(a = a) -> (b = b)
        signature decode @second(x = x, gain = gain) -> (y = y))");
        writeArray("x.npy", {2, -3});
        const Ended ended = graphstep("two.gsir --signature decode --pin gain=0.5 --summary -o one.tflite");
        QVERIFY2(ended.status == 0, qPrintable(ended.err));
        GS_CONTAINS(ended.out, "Operators: 1, in 1 graph");
        QCOMPARE(graphstep("one.tflite --feed x.npy --run out").status, 0);
        QCOMPARE(readArray("out/output_0.npy").data.elements<float>(2), (Floats{1, -1.5}));
        GS_CONTAINS(graphstep("two.gsir --signature decod -o one.tflite").err, "decode");
    }

    void trainingLeavesAFrozenGraph() {
        writeFile(at("frozen.gsir"), R"(graph main(x: f32[2], training: bool[], keep: f32[]) -> (y) {
            calm: f32[*], busy: f32[*] = tf.Unknown "Switch"(x, training)
            noisy: f32[*] = tf.Unknown "Shake"(busy)
            negative: f32[*] = tf.Neg(calm)
            merged: f32[*] = tf.Unknown "Merge"(noisy, negative)
            shape = const i32[1] [2]
            drawn: f32[2] = tf.RandomUniform(shape) dtype=FLOAT32
            sum = tf.AddV2(keep, drawn)
            mask = tf.Floor(sum)
            y: f32[*] = tf.Mul(merged, mask)
        })");
        const QString lower = "frozen.gsir --apply-passes lower-tf,cleanup -o out.tflite ";
        const Ended ended = graphstep(lower + "--pin training=false --pin keep=1");
        QVERIFY2(ended.status == 0, qPrintable(ended.err));
        QCOMPARE(operatorsOf(modelAt(at("out.tflite"))), "NEG");
        QCOMPARE(graphstep(lower + "--pin training=true --pin keep=1").status, 2);
        QCOMPARE(graphstep(lower + "--pin training=false --pin keep=0.5").status, 2);
    }

    void theWindowTakesAModelToABoard() {
        Driver ui;
        ui.open(at("doorbell.gsir"));
        ui.drop(at("small_board.gstarget"));
        QCOMPARE(ui.diagramModel().diagram().legend.title, "small-board");
        ui.clickTab("Problems (4)");
        GS_CONTAINS(ui.find<QListWidget>().item(1)->text(), "has no Tile");
        ui.press({"F5"});
        ui.press({"Ctrl+E"});
        ui.typeFileName(at("early.tflite"));
        GS_CONTAINS(ui.find<QMessageBox>().text(), "does not fit small-board");
        ui.clickButton("Cancel");

        ui.clickTab("Summary");
        ui.clickLink("Run it", 1, "Worth a look");
        QCOMPARE(ui.find<views::StepHeader>().warning(), "✕ Does not fit small-board");
        ui.clickTab("Memory");
        GS_CONTAINS(ui.page("Arena").toPlainText(), "over the limit by");
        ui.clickTab("Summary");
        ui.clickLink("Run it", 1, "Worth a look");
        QCOMPARE(ui.find<views::StepHeader>().warning(), "");
        QVERIFY(ui.document().results().back().misses.empty());
        GS_CONTAINS(ui.page("Worth a look").toPlainText(), "It fits small-board");
        ui.clickTab("Memory");
        GS_CONTAINS(ui.page("Arena").toPlainText(), "36.0 KiB");
        GS_CONTAINS(ui.page("Arena").toPlainText(), "to spare");
        ui.choose({"File", "Strip names from exports"});
        ui.press({"Ctrl+E"});
        ui.typeFileName(at("bell.cc"));
        GS_CONTAINS(QString(contentsOf(at("bell.h"))), "bell_arena_size");
    }
};
GS_SUITE(TargetsTest, "targets");

} // namespace gs::test

#include "targets_test.moc"
