#include "core/formats/npy.h"
#include "tests/support/driver.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"
#include "views/panels/problem_list.h"
#include "views/panels/step_header.h"

#include <QApplication>
#include <QClipboard>
#include <QMessageBox>

namespace gs::test {

/// These tests edit by mouse and keys.
class EditingTest : public QObject {
    Q_OBJECT

    static constexpr const char* chain = "graph main(x: f32[1,2]) -> (c) {\n"
                                         "  k = const f32[2] [1, 2]\n"
                                         "  a = TANH(x)\n"
                                         "  b = MUL(a, k)\n"
                                         "  c = RELU(b)\n"
                                         "}";
    std::optional<Driver> _ui;

    const Model& model() { return _ui->document().model(); }
    QString verdict() { return _ui->find<views::StepHeader>().verdictText(); }

    /// From the node's result to the header of another, without letting go.
    void startWire(const char* from, const char* to) {
        _ui->clickNode(from);
        const QRectF source = _ui->box(from).frame;
        const QRectF target = _ui->box(to).frame;
        views::Canvas& canvas = _ui->canvas();
        const QPointF end = canvas.transform().map(QPointF(target.center().x(), target.top() + 8));
        QTest::mousePress(&canvas, Qt::LeftButton, {},
                          canvas.transform().map(QPointF(source.center().x(), source.bottom())).toPoint());
        QMouseEvent move(QEvent::MouseMove, end, canvas.mapToGlobal(end), Qt::NoButton, Qt::LeftButton, {});
        QCoreApplication::sendEvent(&canvas, &move);
    }

    void letGo() {
        QTest::mouseRelease(&_ui->canvas(), Qt::LeftButton);
        _ui->settle();
    }

private Q_SLOTS:
    void init() { _ui.emplace(); }
    void cleanup() { _ui.reset(); }

    /// Click it, read the reason, see the culprit, edit, retry, save the workspace.
    void whyIsThisBatchNormStillThere() {
        _ui->open("tests/data/traps/batchnorm_conv_has_relu.tflite");
        _ui->clickNode("t5");
        GS_CONTAINS(_ui->inspected(), "its RELU runs before the Mul");
        _ui->clickLink("the Conv2D");
        _ui->clickLink("RELU");
        _ui->answer("none");
        GS_CONTAINS(verdict(), "Results change");
        _ui->press(Qt::Key_F5);
        QCOMPARE(operatorsOf(model()), "CONV_2D");
        GS_CONTAINS(_ui->window().windowTitle(), "*");

        const std::string folded = textOf(model());
        _ui->press(Qt::CTRL | Qt::Key_S);
        _ui->typeFileName(_ui->scratchFile("work.graphstep"));
        QCOMPARE(_ui->window().windowTitle(), "work.graphstep – Graphstep");
        Driver colleague;
        colleague.open(_ui->scratchFile("work.graphstep"));
        QCOMPARE(textOf(colleague.document().model()), folded);
        colleague.clickRow("As opened");
        QCOMPARE(operatorsOf(colleague.document().model()), "CONV_2D MUL ADD");
    }

    /// Cut off the Softmax, rename the output, drop the reshapes. Labels and scales stay.
    void cleanAVendorsModel() {
        _ui->openText("graph main(x: i8[1,1,1,2] quant(scale=0.5, zero_point=1)) -> (scores) {\n"
                      "  w = const i8[2,2] quant(scale=0.25, zero_point=0) [1, -2, 3, 4]\n"
                      "  flat: i8[1,2] quant(scale=0.5, zero_point=1) = RESHAPE(x) new_shape=[1, 2]\n"
                      "  dense: i8[1,2] quant(scale=0.125, zero_point=-5) = FULLY_CONNECTED(flat, w)\n"
                      "  scores: i8[1,2] quant(scale=0.00390625, zero_point=-128) = SOFTMAX(dense) beta=1\n"
                      "}\n"
                      "signature serve @main(image = x) -> (scores = scores)\n"
                      "metadata labels \"cat\"");
        _ui->clickNode("scores");
        _ui->press(Qt::Key_Delete);
        _ui->clickNode("dense");
        _ui->press(Qt::Key_F2);
        _ui->answer("logits");
        _ui->press(Qt::Key_F5);
        _ui->exportHere(_ui->scratchFile("clean.tflite"));
        const std::string text = textOf(modelAt(_ui->scratchFile("clean.tflite")));
        GS_CONTAINS(text, "logits: i8[1,2] quant(scale=[0.125], zero_point=[-5]) = FULLY_CONNECTED@4(x, w, _)");
        GS_CONTAINS(text, "(image = x) -> (logits = logits)");
        GS_CONTAINS(text, "metadata labels \"cat\"");
        QVERIFY(!toQt(text).contains("RESHAPE") && !toQt(text).contains("SOFTMAX"));
    }

    void aWireIsDraggedAndACycleRefusedOnTheWay() {
        _ui->openText(chain);
        startWire("b", "a");
        GS_CONTAINS(_ui->canvas().accessibleDescription(), "cycle");
        letGo();
        QVERIFY(!_ui->document().currentStep());
        startWire("a", "c");
        letGo();
        GS_CONTAINS(textOf(model()), "= RELU(a)");
    }

    void operatorsAreInsertedCopiedAndUndone() {
        _ui->openText(chain);
        _ui->clickNode("a");
        _ui->press(Qt::Key_I);
        _ui->answer("logis");
        QCOMPARE(operatorsOf(model()), "TANH LOGISTIC MUL RELU");
        _ui->press(Qt::CTRL | Qt::Key_0);
        _ui->clickNode("b");
        QTest::mouseClick(&_ui->canvas(), Qt::LeftButton, Qt::ControlModifier, _ui->placeOf("c"));
        _ui->press(Qt::CTRL | Qt::Key_C);
        QCOMPARE(operatorsOf(modelOf(QGuiApplication::clipboard()->text().toStdString())), "MUL RELU");
        _ui->press(Qt::CTRL | Qt::Key_V);
        _ui->press(Qt::Key_D);
        QCOMPARE(model().nodeCount(), 8U);
        for (const std::size_t count : {6, 4, 3}) {
            _ui->press(Qt::CTRL | Qt::Key_Z);
            QCOMPARE(model().nodeCount(), count);
        }
        _ui->press(Qt::CTRL | Qt::SHIFT | Qt::Key_Z);
        QCOMPARE(operatorsOf(model()), "TANH LOGISTIC MUL RELU");
    }

    void aProblemBlocksTheExportUntilItIsMended() {
        _ui->openText(chain);
        _ui->clickNode("b");
        _ui->clickLink("f32 2");
        _ui->clickLink("Type values…");
        _ui->answer("1, 2, 3");
        QCOMPARE(_ui->window().findChild<views::ProblemList*>()->count(), 1);
        _ui->press(Qt::CTRL | Qt::Key_E);
        GS_CONTAINS(_ui->find<QMessageBox>().text(), "at the Mul");
        _ui->clickButton("OK");

        writeFile(_ui->scratchFile("k.npy"),
                  joinPieces(orFail(npy::write({{ElementType::Float32, Shape{2}}, Bytes::from(Floats{7, 8})}))));
        _ui->document().selectionModel().select({.tensor = model().findValue("k")});
        _ui->settle();
        _ui->clickLink("Load from .npy…");
        _ui->typeFileName(_ui->scratchFile("k.npy"));
        _ui->exportHere(_ui->scratchFile("out.tflite"));
        GS_CONTAINS(textOf(modelAt(_ui->scratchFile("out.tflite"))), "[7, 8]");
    }

    void aFrozenGraphAsksForItsShapeAndIsLowered() {
        writeFile(_ui->scratchFile("open.pbtxt"),
                  "node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } } }"
                  "node { name: 'y' op: 'Sigmoid' input: 'x' }");
        _ui->open(_ui->scratchFile("open.pbtxt"));
        _ui->answer("1x4");
        _ui->press(Qt::Key_F5);
        GS_CONTAINS(textOf(model()), "y: f32[1,4] = LOGISTIC(x)");
    }

    void eachSideShowsItsOwnShapes() {
        _ui->openText(chain);
        _ui->press(Qt::SHIFT | Qt::Key_B);
        _ui->answer("5");
        const views::Diagram& diagram = _ui->diagramModel().diagram();
        for (const views::Link& link : diagram.links) {
            QCOMPARE(diagram.labels[link.labelOn(Side::Before)].text, "f32 1×2");
            QCOMPARE(diagram.labels[link.labelOn(Side::After)].text, "f32 5×2");
        }
    }

    void closingAsksAndAChangedFileIsReloaded() {
        _ui->openText(chain);
        _ui->clickNode("a");
        _ui->press(Qt::Key_B);
        QVERIFY(!_ui->window().close());
        _ui->clickButton("Cancel");
        _ui->diagramModel().setColouring(Colouring::Memory);
        writeFile(_ui->scratchFile("model.gsir"), QByteArray(chain).replace("RELU", "LOGISTIC"));
        QTRY_VERIFY(QApplication::activeModalWidget());
        _ui->clickButton("Reload");
        _ui->clickButton("Discard");
        QCOMPARE(operatorsOf(model()), "MUL LOGISTIC");
        QVERIFY(_ui->diagramModel().colouring() == Colouring::Memory);
    }
};
GS_SUITE(EditingTest, "editing");

} // namespace gs::test

#include "editing_test.moc"
