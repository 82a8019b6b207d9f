#include "core/debugger/export.h"
#include "core/debugger/port_options.h"
#include "core/edit/edits.h"
#include "core/edit/problems.h"
#include "core/formats/tflite/tensor.h"
#include "core/verify/edit_check.h"
#include "core/verify/model_check.h"
#include "tests/support/cases.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

class InputShapesTest : public QObject {
    Q_OBJECT

    static Result<Model> withInputs(const Model& original, const std::string& inputs) {
        Model model = original;
        GS_TRY(edits, makePortEdits({.inputs = {inputs}}, model));
        GS_CHECK(edit::expectNoProblems(model, original));

        Model before = original;
        for (const Shared<Edit>& made : edits) {
            Model after = before;
            after.apply(made->patch);
            if (made->kind == EditKind::SetBatch) {
                if (const Verdict verdict = checkNewBatch(before, after, {}, {}); !verdict.holds())
                    return error("the check says: {}", toString(verdict));
            }
            before = std::move(after);
        }
        return model;
    }

    static QString outputTypesOf(const Model& model) {
        QStringList types;
        for (const ValueId output : model[model.mainGraph()].outputs)
            types << toQt(toString(model[output].type));
        return types.join(' ');
    }

private Q_SLOTS:
    void sizesFollowOrTheEditIsRefused_data() {
        QTest::addColumn<QString>("heading");
        QTest::addColumn<QString>("text");
        for (int number = 1; const Case& one : casesIn("tests/core/input_shapes.cases"))
            QTest::addRow("%d: %s", number++, qPrintable(one.heading.left(60))) << one.heading << toQt(one.text);
    }
    void sizesFollowOrTheEditIsRefused() {
        QFETCH(const QString, heading);
        QFETCH(const QString, text);
        const Result<Model> model = withInputs(modelOf(text.toStdString()), heading.section(' ', 0, 0).toStdString());
        const QString expected = heading.section(' ', 2);
        if (heading.section(' ', 1, 1) == "fails:") {
            GS_CONTAINS(model ? "it gives " + outputTypesOf(*model) : toQt(model.error().message), expected);
            return;
        }
        QCOMPARE(model ? outputTypesOf(*model) : toQt(model.error().message), expected);
        QCOMPARE(faultIn(*model), "");
        QVERIFY(runModel(savedAndRead(*model, Format::TFLite), {}));
    }

    void aBatchGoesThroughALoopFromKeras() {
        const Model original = modelAt("tests/data/converted/gru_reset_after.tflite");
        QCOMPARE(outputTypesOf(orFail(withInputs(original, "input=3x12x10"))), "f32[3,12,16]");
    }

    void theCheckOfANewBatchSeesSamplesThatAreMixed() {
        const Model before = modelOf("graph main(x: f32[1,4]) -> (y) {\n"
                                     "  first = const i32[1] [0]\n"
                                     "  y = REVERSE_V2(x, first)\n"
                                     "}");
        Model after = before;
        for (const char* name : {"x", "y"}) {
            const ValueId id = after.findValue(name);
            Value grown = after[id];
            grown.type.shape = Shape{3, 4};
            after.apply({.values = {{id, after.find(id), share(std::move(grown))}}});
        }
        QVERIFY(checkNewBatch(before, after, {}, {}).fails());
    }

    void aFileStoresTheTrueShapesBehindAnOpenBatch() {
        const Model model = modelOf("graph main(x: f32[?,5,4]) -> (y) {\n"
                                    "  y = RESHAPE(x) new_shape=[-1, 4]\n"
                                    "}");
        const Saved saved = orFail(exportModel(model, Format::TFLite, Provenance::AsOpened));
        const Model read = orFail(reading(joinPieces(saved.pieces))).model;
        QCOMPARE(outputTypesOf(read), "f32[?,4]");
        QCOMPARE(toString(tflite::storedShapeOf(read[read.findValue("y")])), "[5,4]");
    }
};
GS_SUITE(InputShapesTest, "input_shapes");

} // namespace gs::test

#include "input_shapes_test.moc"
