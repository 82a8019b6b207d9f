#include "tests/support/driver.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"
#include "views/panels/step_header.h"

#include <QClipboard>
#include <QGuiApplication>

namespace gs::test {

/// These tests take an ONNX model to a board as a user does, on the command line and in the window.
class PyTorchTest : public QObject, private Shell {
    Q_OBJECT

    QString portsOf(const QString& file) const { return graphstep(file + " --summary").out.section("Operators", 0, 0); }

    /// The result is the file that the command writes, or else its errors.
    QByteArray runCopiedCommand(Driver& ui) const {
        ui.press({"Ctrl+Shift+C"});
        const Ended ended = graphstep(QGuiApplication::clipboard()->text().section(' ', 1));
        return ended.status == 0 ? contentsOf(at("shapes_rewritten.tflite")) : ended.err.toUtf8();
    }

private Q_SLOTS:
    void init() {
        startAfresh();
        for (const QString name : {"shapes.onnx", "shapes.npy", "shapes_labels.npy"})
            writeFile(at(name), contentsOf("resources/samples/" + name));
        writeFile(at("functions.onnx"), contentsOf("tests/data/onnx/local_functions.onnx"));
        // PyTorch spells squeeze(0) like this, where it does not know the size.
        writeFile(at("branches.gsir"), R"(graph main(x: f32[?,4]) -> (y) {
            one = const i64[1] [1]
            rows = onnx.Shape(x) end=1
            single = onnx.Equal(rows, one)
            y: f32[*] = onnx.If(single, x) then_branch=@squeezed else_branch=@kept
        }
        graph squeezed(a: f32[?,4]) -> (b) {
            first = const i64[1] [0]
            b = onnx.Squeeze(a, first)
        }
        graph kept(c: f32[?,4]) -> (d) {
            d = onnx.Identity(c)
        })");
    }

    void thePortsStayUnlessTheUserAsks() {
        QCOMPARE(graphstep("shapes.onnx --apply-passes lower-onnx,cleanup --require-checked -o a.tflite").status, 0);
        GS_CONTAINS(portsOf("a.tflite"), "\"image\"  f32[1,3,16,16]");
        GS_CONTAINS(portsOf("a.tflite"), "\"scores\"  f32[1,4]");
        QCOMPARE(operatorsOf(modelAt(at("a.tflite"))).count("TRANSPOSE"), 1);

        QCOMPARE(graphstep("shapes.onnx --channels-last --apply-passes lower-onnx,cleanup -o b.tflite").status, 0);
        GS_CONTAINS(portsOf("b.tflite"), "\"image\"  f32[1,16,16,3]");
        QCOMPARE(operatorsOf(modelAt(at("b.tflite"))).count("TRANSPOSE"), 0);
    }

    void operatorsKeepTheNamesOfTheirLayers() {
        QCOMPARE(graphstep("shapes.onnx --apply-passes lower-onnx,cleanup -o a.tflite").status, 0);
        const Model model = modelAt(at("a.tflite"));
        QStringList names;
        for (const NodeId id : model.nodesOf(model.mainGraph()))
            if (model[id].op == Op::HardSwish)
                names += QString::fromStdString(nameOf(model, model[id]));
        QCOMPARE(names.filter("/HardSwish_output_0").size(), 4);
    }

    void naturalMistakesGetAdvice() {
        const Ended early = graphstep("shapes.onnx --apply-passes quantize,lower-onnx --feed shapes.npy -o a.tflite");
        QCOMPARE(early.status, 2);
        GS_CONTAINS(early.err, "Put the pass lower-onnx before it");
        QVERIFY(!QFile::exists(at("a.tflite")));
        GS_CONTAINS(graphstep("shapes.onnx --apply-passes lower-onnx:3,quantize --feed shapes.npy").err,
                    "leaves some of the model in float");
        GS_CONTAINS(graphstep("shapes.onnx --apply-passes cleanup,lower-onnx").out, "Add the pass cleanup after");
        QVERIFY(!graphstep("shapes.onnx --apply-passes lower-onnx,cleanup").out.contains("Add the pass"));
        GS_CONTAINS(graphstep("shapes.onnx --apply-passes lower-onnx cleanup").err, "Join passes with commas");
        GS_CONTAINS(graphstep("shapes.onnx --channels-last --feed shapes.npy --run out").err,
                    "The data has its channels first");
    }

    void editsAreSavedAsOnnx_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<QString>("port");
        const auto row = [](const char* arguments, const char* port) { QTest::newRow(arguments) << arguments << port; };
        row("shapes.onnx --rename scores=logits", "\"logits\"  f32[1,4]");
        row("shapes.onnx --outputs /0/Conv_output_0", "f32[1,8,8,8]");
        row("shapes.onnx --inputs 'image=?x3x32x32'", "\"scores\"  f32[?,4]");
        row("shapes.onnx --channels-last", "f32[1,16,16,3]");
        row("branches.gsir --inputs x=1x4", "\"y\"  f32[4]");
        row("functions.onnx --inputs x=1x3x32x24", "f32[1,3,32,24]");
    }
    void editsAreSavedAsOnnx() {
        QFETCH(const QString, arguments);
        QFETCH(const QString, port);
        const Ended ended = graphstep(arguments + " -o edited.onnx");
        QVERIFY2(ended.status == 0, qPrintable(ended.err));
        GS_CONTAINS(portsOf("edited.onnx"), port);
        QCOMPARE(graphstep("edited.onnx --apply-passes lower-onnx --require-checked -o edited.tflite").status, 0);
    }

    void whatIsNotLoweredBlocksTheExport() {
        writeFile(at("odd.gsir"), "graph main(x: f32[2]) -> (y) {\n y: f32[2] = onnx.Unknown \"onnx.Sinh\"(x)\n}");
        const Ended ended = graphstep("odd.gsir --apply-passes lower-onnx -o odd.tflite");
        QCOMPARE(ended.status, 2);
        GS_CONTAINS(ended.out, "Graphstep does not know this operator");
        GS_CONTAINS(ended.err, "the onnx.Sinh at \"y\" is still ONNX's");
        QVERIFY(!QFile::exists(at("odd.tflite")));
    }

    void theWindowSavesAnEditAsOnnx() {
        Driver ui;
        ui.open(at("shapes.onnx"));
        ui.clickNode("scores");
        GS_CONTAINS(ui.inspected(), "named /14/Gemm");
        ui.press({"F2"});
        ui.answer("logits");
        QCOMPARE(ui.document().exportFormat(), Format::Onnx);
        ui.exportHere(at("renamed.onnx"));
        GS_CONTAINS(portsOf("renamed.onnx"), "\"logits\"");
    }

    /// A colleague who gets the workspace, or the copied command, must end up with the same bytes.
    void theWholeWayGivesOneResult() {
        Driver ui;
        ui.open(at("shapes.onnx"));
        ui.drop(at("shapes.npy"));
        ui.clickNode("scores");
        ui.press({"F2"});
        ui.answer("logits");
        ui.choose({"Passes", "Add a pass", "quantize"});
        ui.choose({"Passes", "Port types", "All in i8"});
        writeFile(at("board.gstarget"), contentsOf("resources/samples/small_board.gstarget"));
        ui.drop(at("board.gstarget"));
        ui.choose({"Passes", "Add a pass", "fit-target"});
        ui.press({"F5"});
        GS_CONTAINS(ui.find<views::StepHeader>().verdictText(), "≈ Whole model");
        ui.press({"Ctrl+S"});
        ui.typeFileName(at("all.graphstep"));

        ui.open(at("all.graphstep"));
        ui.press({"Shift+F11"});
        ui.press({"Shift+F11"});
        ui.exportHere(at("earlier.tflite"));
        QCOMPARE(runCopiedCommand(ui), contentsOf(at("earlier.tflite")));

        ui.press({"F5"});
        ui.press({"Ctrl+E"});
        ui.typeFileName(at("window.tflite"));
        GS_CONTAINS(portsOf("window.tflite"), "\"logits\"  i8[1,4]");
        QVERIFY(contentsOf(at("window.tflite")) != contentsOf(at("earlier.tflite")));
        QCOMPARE(runCopiedCommand(ui), contentsOf(at("window.tflite")));

        ui.press({"Ctrl+E"});
        ui.typeFileName(at("window.cc"));
        const qsizetype size = contentsOf(at("window.tflite")).size();
        GS_CONTAINS(QString(contentsOf(at("window.h"))), QString("window_size = %1;").arg(size));
        GS_CONTAINS(graphstep("all.graphstep -o shell.cc").out, QString("in an array of %1 bytes").arg(size));
    }
};
GS_SUITE(PyTorchTest, "pytorch");

} // namespace gs::test

#include "pytorch_test.moc"
