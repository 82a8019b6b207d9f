#include "core/formats/text/text.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

class TextFormTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void examplesReadAlikeHoweverTheyAreSaved() {
        for (const QString& path : filesIn("tests/data/examples")) {
            const QByteArray clean = contentsOf(path);
            const QByteArray windows =
                "\xEF\xBB\xBF\r\n" + QByteArray(clean).replace("  ", "\t").replace("\n", " \r\n\r\n");
            QCOMPARE(textOf(orFail(reading(Bytes::from(windows.toStdString()), "no_suffix")).model),
                     textOf(modelOf(clean.toStdString())));
        }
    }

    void resultTypesAreInferred() {
        const Model model = modelAt("tests/data/examples/conv_batchnorm.gsir");
        QCOMPARE(toString(model[model.findValue("y")].type), "f32[1,8,8,4]");
    }

    void aShapeGetsTheOptionThatRuntimesNeed() {
        GS_CONTAINS(textOf(modelOf("graph main(x: f32[2]) -> (y) { y = SHAPE(x) }")), "SHAPE(x) out_type=INT32");
    }

    void floatsSurviveBitForBit() {
        const std::vector<std::uint32_t> bits{0x80000000, 0x00000001, 0x7f7fffff, 0xff800000, 0x7fc00001, 0x3dcccccd};
        Model model = modelOf("graph main() -> (c) { c = const f32[6] random(1) }");
        Value odd = model[model.findValue("c")];
        odd.data = Bytes::from(bits);
        model.apply({.values = {{model.findValue("c"), model.find(model.findValue("c")), share(odd)}}});
        const Model read = savedAndRead(model, Format::Text);
        QCOMPARE(read[read.findValue("c")].data->elements<std::uint32_t>(6), bits);
    }

    void namesStayText() {
        const Model model =
            modelOf("graph main(\"a\\x1b[2J\\\"b\\n\": f32[1]) -> (y) { y = TANH(\"a\\x1b[2J\\\"b\\n\") }");
        QVERIFY(model.findValue("a\x1b[2J\"b\n"));
        QVERIFY(textOf(model).find('\x1b') == std::string::npos);
        QVERIFY(savedAndRead(model, Format::Text).findValue("a\x1b[2J\"b\n"));
    }

    /// SplitMix64 from the seed 0 starts with 0xe220a8397b1dcdaf. Its top 24 bits are the element.
    void randomConstantsNeverChange() {
        const Model model = modelOf("graph main() -> (c) { c = const f32[1] random(0) }");
        QVERIFY(model[model.findValue("c")].data->load<float>(0) == 0xe220a8 / 8388608.0F - 1);
    }

    void releasedVersionsOpenWhole() {
        QCOMPARE(textOf(modelAt("tests/data/released/version_1.gsir")),
                 textOf(modelAt("tests/data/released/version_1.tflite")));
        QCOMPARE(operatorsOf(modelAt("tests/data/released/release_0_2.gsir")), "onnx.Gemm onnx.Relu");
    }

    void errorsGiveThePlace_data() {
        QTest::addColumn<QString>("line");
        QTest::addColumn<QString>("message");
        const auto row = [](const char* line, const char* message) { QTest::newRow(line) << line << message; };
        row("y = TANN(x)", "2:5: there is no operator TANN. Did you mean");
        row("y = TANH(z)", "2:10: the tensor \"z\" is not defined");
        row("x = TANH(x)", "2:1: the tensor \"x\" is already defined");
        row("y = ADD(x)", "2:5: ADD: ");
        row("y = ADD(x, x) fused=RELU", "2:15: ");
        row("y: f32[3] = TANH(x)", "2:1: TANH: ");
        row("y = const f32[2] [1]", "2:18: f32[2] has 2 elements, but the list has 1");
        row("y = const i8[1] [300]", "2:18: 300 does not fit i8");
        row("y = const f32[100000,100000] random(1)", "2:30: the limit for all random constants is 256 MiB");
        row("y = CUSTOM \"Op\"(x)", "2:1: the type of this result cannot be inferred");
    }
    void errorsGiveThePlace() {
        QFETCH(const QString, line);
        QFETCH(const QString, message);
        const auto opened =
            reading(Bytes::from("graph main(x: f32[2]) -> (y) {\n" + line.toStdString() + "\n}"), "m.gsir");
        QVERIFY(!opened);
        GS_CONTAINS(opened.error().message, "m.gsir:" + message);
        GS_CONTAINS(opened.error().message, line);
    }

    void aNewerVersionIsRefused() {
        GS_CONTAINS(text::parse("gsir 2\ngraph main() -> () {}").error().message, "version 2 of the text form");
    }
};
GS_SUITE(TextFormTest, "text_form");

} // namespace gs::test

#include "text_form_test.moc"
