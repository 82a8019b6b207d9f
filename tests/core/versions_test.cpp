#include "core/ops/dialect.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// The expected versions and releases are those that TensorFlow's converter writes.
class VersionsTest : public QObject {
    Q_OBJECT

    static std::string runtimeVersionOf(const Model& model) {
        const Model read = savedAndRead(model, Format::TFLite);
        for (const Metadata& entry : read.manifest().metadata)
            if (entry.name == "min_runtime_version")
                return std::string(entry.data.view().substr(0, entry.data.view().find('\0')));
        return "none";
    }

private Q_SLOTS:
    void aNewOperatorGetsTheVersionOfItsTypesAndOptions_data() {
        QTest::addColumn<QString>("input");
        QTest::addColumn<QString>("statements");
        QTest::addColumn<int>("version");
        QTest::addColumn<QString>("release");
        const QString weights = "w = const f32[2,4] random(1)\n";
        const QString size = "size = const i32[2] [4, 4]\n";
        QTest::newRow("float") << "f32[4]"
                               << "y = TANH(x)" << 1 << "1.14.0";
        QTest::newRow("int64") << "i64[4]"
                               << "y = ADD(x, x)" << 4 << "2.6.0";
        QTest::newRow("int8") << "i8[4]"
                              << "y = MAXIMUM(x, x)" << 2 << "1.14.0";
        QTest::newRow("two operands") << "f32[1,4]" << weights + "y = FULLY_CONNECTED(x, w)" << 1 << "1.5.0";
        QTest::newRow("kept dimensions") << "f32[1,4]" << weights + "y = FULLY_CONNECTED(x, w) keep_num_dims=true" << 5
                                         << "2.0.0";
        QTest::newRow("half pixels") << "f32[1,2,2,1]" << size + "y = RESIZE_BILINEAR(x, size) half_pixel_centers=true"
                                     << 3 << "2.2.0";
        QTest::newRow("corners") << "f32[1,2,2,1]" << size + "y = RESIZE_NEAREST_NEIGHBOR(x, size) align_corners=true"
                                 << 3 << "2.3.0";
    }
    void aNewOperatorGetsTheVersionOfItsTypesAndOptions() {
        QFETCH(const QString, input);
        QFETCH(const QString, statements);
        const Model model = modelOf(QString("graph main(x: %1) -> (y) {\n%2\n}").arg(input, statements).toStdString());
        const Model read = savedAndRead(model, Format::TFLite);
        QTEST(*read[read.producer(read.findValue("y"))].version, "version");
        QTEST(toQt(runtimeVersionOf(model)), "release");
    }

    /// The converter gives all uses of an operator the highest version that one of them needs.
    void theTableGivesWhatTheConverterGave() {
        for (const QString& path : filesIn("tests/data/converted")) {
            const Model model = modelAt(path);
            std::map<Op, std::int32_t> stored;
            std::map<Op, std::int32_t> needed;
            for (const GraphId graph : model.graphs()) {
                for (const NodeId id : model.nodesOf(graph)) {
                    const Node& node = model[id];
                    stored[node.op] = std::max(stored[node.op], *node.version);
                    needed[node.op] = std::max(needed[node.op], *dialectOf(node).neededVersion(model, node));
                }
            }
            QVERIFY2(needed == stored, qPrintable(path));
        }
    }

    void theRuntimeVersionRisesWithTheOperatorsAndNeverFalls() {
        const auto withStored = [](const char* release) {
            const Model model = modelOf(fmt::format(R"(graph main(x: f32[1,1,2]) -> (y) {{
                  w = const f32[2,2] random(1)
                  b = const f32[2] random(2)
                  h = var f32[1,2]
                  y = UNIDIRECTIONAL_SEQUENCE_RNN@1(x, w, w, b, h) fused_activation_function=TANH
                }}
                metadata min_runtime_version "{}")",
                                                    release));
            return runPasses(model, pipelineOf("unroll-rnn"), {.state = State::Keep}).model;
        };
        QCOMPARE(runtimeVersionOf(withStored("1.14.0")), "2.6.0");
        QCOMPARE(runtimeVersionOf(withStored("2.17.0")), "2.17.0");
    }

    void circleGetsThreeOperandsOnEveryFullyConnected() {
        const Model model = modelOf("graph main(x: f32[1,4]) -> (y) {\n"
                                    "  w = const f32[2,4] random(1)\n"
                                    "  y = FULLY_CONNECTED@6(x, w)\n"
                                    "}");
        const Model read = savedAndRead(model, Format::Circle);
        QCOMPARE(read[read.producer(read.findValue("y"))].operands.size(), 3U);
    }
};
GS_SUITE(VersionsTest, "versions");

} // namespace gs::test

#include "versions_test.moc"
