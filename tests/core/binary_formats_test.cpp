#include "core/formats/files.h"
#include "core/ops/tflite/dialect.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <QFileInfo>

namespace gs::test {

class BinaryFormatsTest : public QObject {
    Q_OBJECT

    /// x, a Reshape that changes nothing, a Tanh and a Neg, with these statements behind the graph.
    static Model chainWith(const std::string& statements) {
        return savedAndRead(modelOf(R"(graph main(x: f32[2]) -> (y) {
              same = RESHAPE(x) new_shape=[2] {origins=[0]}
              t = TANH(same) {origins=[1]}
              y = NEG(t) {origins=[2]}
            })" + ("\n" + statements)),
                            Format::Circle);
    }

    static Model cleaned(const Model& model) {
        return runPasses(model, pipelineOf("cleanup"), {.verifies = false}).model;
    }

private Q_SLOTS:
    void modelsSurviveEachFormat_data() {
        QTest::addColumn<QString>("path");
        for (const QString& path : filesIn("tests/data/traps") + filesIn("tests/data/converted"))
            QTest::newRow(qPrintable(QFileInfo(path).baseName())) << path;
    }
    void modelsSurviveEachFormat() {
        QFETCH(const QString, path);
        const Model model = modelAt(path);
        const Bytes saved = bytesOf(model, Format::TFLite);
        for (const Format format : {Format::TFLite, Format::Circle, Format::Text})
            QVERIFY(bytesOf(savedAndRead(model, format), Format::TFLite) == saved);
        const Model again = savedAndRead(model, Format::TFLite);
        QCOMPARE(operatorsOf(again), operatorsOf(model));
        for (const ValueId id : model.valuesOf(model.mainGraph()))
            QVERIFY2(again[id] == model[id], model[id].name.c_str());
        QVERIFY(again.manifest().signatures == model.manifest().signatures);
        QVERIFY(again.manifest().metadata == model.manifest().metadata);
    }

    void oneOfEverythingSurvives() {
        const Model model = modelAt("tests/data/released/version_1.gsir");
        QCOMPARE(textOf(savedAndRead(model, Format::TFLite)), textOf(model));
    }

    void everyOperatorSurvivesWithItsOptions() {
        for (const OpInfo& row : operatorTable()) {
            if (!tflite::codeOf(row.op))
                continue;
            std::string attributes;
            for (const FieldSpec& field : row.options ? std::span(row.options->fields) : std::span<const FieldSpec>())
                if (field.refers == FieldSpec::Refers::ToGraph && !field.isVector)
                    attributes += fmt::format(" {}=@other", field.name);
                else if (field.kind == FieldSpec::Kind::Float && !field.isVector)
                    attributes += fmt::format(" {}=0.375", field.name);
                else if (field.kind == FieldSpec::Kind::Integer && !field.enumeration && !field.isBytes() &&
                         field.refers == FieldSpec::Refers::ToNothing)
                    attributes += fmt::format(field.isVector ? fmt::runtime(" {}=[{}]") : fmt::runtime(" {}={}"),
                                              field.name, field.slot + 2);
            const Model model = modelOf(fmt::format(
                "graph main(x: f32[1]) -> (y) {{ y: f32[1] = {}(x){} unchecked }}\ngraph other() -> () {{}}", row.name,
                attributes));
            const Model read = savedAndRead(model, *tflite::codeOf(row.op) < 0 ? Format::Circle : Format::TFLite);
            QCOMPARE(read[NodeId(0)].op, row.op);
            QVERIFY2(read[NodeId(0)].attributes == model[NodeId(0)].attributes, std::string(row.name).c_str());
        }
    }

    void sharedBuffersStayShared() {
        const Model model = savedAndRead(modelAt("tests/data/released/version_1.gsir"), Format::TFLite);
        QVERIFY(model[model.findValue("w")].data->identity() == model[model.findValue("twin")].data->identity());
    }

    void dataOutsideTheFlatbufferStaysThere() {
        const Model model =
            savedAndRead(modelOf("graph main() -> (c) { c = const u8[4] [87, 88, 89, 90] }\nmodel {data_outside=true}"),
                         Format::TFLite);
        QVERIFY(model.manifest().storesDataOutside);
        QCOMPARE(model[model.findValue("c")].data->view(), "WXYZ");
    }

    void attachedFilesAreFoundAfterTheModelShrinks() {
        const Bytes file = bytesOf(cleaned(modelAt("tests/data/traps/reshape_with_labels_zip.tflite")), Format::TFLite);
        // As an unzipper goes: from the end record to the directory, and from there to the first file.
        const std::size_t directory = file.load<std::uint32_t>(file.view().rfind("PK\5\6") + 16);
        QCOMPARE(file.view().substr(directory, 4), "PK\1\2");
        QCOMPARE(file.view().substr(file.load<std::uint32_t>(directory + 42), 4), "PK\3\4");
    }

    void originTablesFollowTheirOperators() {
        // Three entries, each a position, a count and that many sources.
        const Model model = chainWith(
            R"(metadata ONE_op_table x"03000000" x"00000000010000000a000000" x"01000000010000000b000000" x"02000000010000000c000000")");
        const Bytes table = savedAndRead(cleaned(model), Format::Circle).manifest().metadata.at(0).data;
        QCOMPARE(table.elements<std::uint32_t>(table.size() / 4), (std::vector<std::uint32_t>{2, 0, 1, 11, 1, 1, 12}));
    }

    void controlEdgesFollowTheirOperators() {
        // Version 1, one subgraph, one edge: operator 1 before operator 2, in zigzag coding.
        const Model model = chainWith(R"(metadata model_control_dependencies x"0101010204")");
        QCOMPARE(savedAndRead(cleaned(model), Format::TFLite).manifest().metadata.at(0).data.view(),
                 std::string_view("\1\1\1\0\2", 5));
    }

    void aMemoryPlanGoesWithANoticeOnceItIsWrong() {
        const Model model = chainWith(R"(metadata OfflineMemoryAllocation x"00000000")");
        QCOMPARE(savedAndRead(model, Format::TFLite).manifest().metadata.size(), 1U);
        const Saved saved = orFail(writeModel(cleaned(model), Format::TFLite));
        GS_CONTAINS(saved.notices.at(0), "OfflineMemoryAllocation");
        QVERIFY(orFail(reading(joinPieces(saved.pieces))).model.manifest().metadata.empty());
    }

    void whatAFormatLacksIsRefusedByName() {
        const Model circleOnly =
            modelOf("graph main(x: f32[1,2,2,1]) -> (y) { y: f32[1,2,2,1] = INSTANCE_NORM(x, x, x) }");
        GS_CONTAINS(writeModel(circleOnly, Format::TFLite).error().message, "INSTANCE_NORM");
        GS_CONTAINS(writeModel(modelAt("tests/data/examples/gru.gsir"), Format::Circle).error().message,
                    "UNIDIRECTIONAL_SEQUENCE_GRU");
    }

    void theContentDecidesTheFormat() {
        QCOMPARE(orFail(reading(bytesOf(chainWith(""), Format::Circle), "model.tflite")).format, Format::Circle);
    }
};
GS_SUITE(BinaryFormatsTest, "binary_formats");

} // namespace gs::test

#include "binary_formats_test.moc"
