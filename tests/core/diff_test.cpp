#include "core/diff/bridge.h"
#include "core/diff/distinctions.h"
#include "core/diff/results.h"
#include "tests/passes/random_graph.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace gs::test {

class DiffTest : public QObject {
    Q_OBJECT

    const QString _sample = contentsOf("tests/data/examples/conv_batchnorm.gsir");

    /// Without the notes.
    static QStringList differences(const Model& first, const Model& second) {
        QStringList lines;
        for (const diff::Distinction& one : diff::distinctions(first, second, diff::match(first, second)))
            if (one.kind != diff::Distinction::Kind::Note)
                lines.append(toQt(fmt::format("{} {} {}", toString(one.kind), one.subject, one.detail)).trimmed());
        return lines;
    }

    static Verdict results(const Model& first, const Model& second, Resets resets = Resets::No) {
        return diff::compareResults(first, second, diff::match(first, second), {resets});
    }

private Q_SLOTS:
    void aModelIsItselfInEveryFormat() {
        for (const QString& path :
             filesIn("tests/data/traps") + filesIn("tests/data/converted") +
                 QStringList{"tests/data/released/version_1.gsir", "tests/data/released/version_1.tflite"})
            for (const Format format : {Format::TFLite, Format::Text})
                QCOMPARE(differences(modelAt(path), savedAndRead(modelAt(path), format)), QStringList());
    }

    void eachChangeIsNamed_data() {
        QTest::addColumn<QString>("old");
        QTest::addColumn<QString>("now");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* old, const char* now, const char* expected) {
            QTest::newRow(expected) << old << now << expected;
        };
        row("1.5, 2]", "1.51, 2]",
            "changed Mul \"scaled\" its rhs \"gamma\" differs in 1 of 4 elements, by at most 0.01 at [2]");
        row("=RELU", "=RELU6", "changed Add \"y\" fused_activation_function is RELU6, was RELU");
        row("MUL\\(conv, gamma", "DIV(conv, gamma", "removed Mul \"scaled\"|added Div \"scaled\"");
        row("ADD\\(scaled", "ADD(conv", "changed Add \"y\" its lhs \"conv\" takes the place of \"scaled\"");
        row("\\by\\b", "out", "interface output \"out\" was named \"y\"");
        row("\\(y\\)", "(y, conv)", "interface output \"conv\" is new, f32[1,8,8,4]");
        row("8,8,3]", "8,8,3] quant(scale=0.5, zero_point=1)",
            "interface input \"x\" has scale 0.5 and zero point 1, had no scale");
        row("f32\\[4\\] \\[0.5", "f32[1,4] [0.5", "changed Mul \"scaled\" its rhs \"gamma\" is f32[1,4], was f32[4]");
        row("\\}", "}\nsignature serve @main(in = x) -> (out = y)", "interface signature \"serve\" is new");
        row("\\}", "}\nmetadata labels \"cat\"", "changed metadata \"labels\" is new");
        row("\\b(conv|scaled|gamma|beta|filter)\\b", "other_\\1", "");
    }
    void eachChangeIsNamed() {
        QFETCH(const QString, old);
        QFETCH(const QString, now);
        const Model changed = modelOf(QString(_sample).replace(QRegularExpression(old), now).toStdString());
        QTEST(differences(modelOf(_sample.toStdString()), changed).join('|'), "expected");
    }

    void weightsTellLayersApartWhereNamesMislead() {
        const auto chain = [](std::initializer_list<int> seeds) {
            std::string body;
            for (int index = 0; const int seed : seeds) {
                body += fmt::format("w{0} = const f32[2,2] random({2})\n t{1} = FULLY_CONNECTED(t{0}, w{0})\n", index,
                                    index + 1, seed);
                ++index;
            }
            return modelOf(fmt::format("graph main(t0: f32[1,2]) -> (y) {{\n{}y = TANH(t{}) }}", body, seeds.size()));
        };
        QCOMPARE(differences(chain({1, 2, 3, 4}), chain({1, 3, 4})), QStringList{"removed FullyConnected \"t2\""});
    }

    void resultsAreCompared() {
        const Model original = modelAt("tests/data/traps/lstm_plain.tflite");
        const auto unrolled = [&](State state) {
            return savedAndRead(runPasses(original, pipelineOf("unroll-lstm"), {.state = state}).model, Format::TFLite);
        };
        QVERIFY(results(original, unrolled(State::Keep)).agrees());
        QVERIFY(results(original, unrolled(State::Io)).agrees());
        QVERIFY(results(original, unrolled(State::Reset)).isDifferent());
        QVERIFY(results(original, unrolled(State::Reset), Resets::Yes).agrees());
        GS_CONTAINS(toString(results(original, modelOf(_sample.toStdString()))), "not checked");
    }

    /// If a bridge leads to the second model, then nothing that differs can have been matched as the same.
    void aBridgeLeadsToTheOtherModel() {
        for (std::uint64_t seed = 0; seed < 300; ++seed) {
            Random random(seed);
            const Model first = modelOf(randomGraph(random));
            const Model second = savedAndRead(seed % 4 == 0 ? modelOf(randomGraph(random))
                                                            : runPasses(first, pipelineOf("unroll-lstm,cleanup"),
                                                                        {.state = State::Keep, .verifies = false})
                                                                  .model,
                                              Format::TFLite);
            const Patch patch = diff::bridge(first, second, diff::match(first, second)).patch;
            Model bridged = first;
            bridged.apply(patch);
            QCOMPARE(faultIn(bridged), "");
            QVERIFY2(!results(bridged, second).isDifferent(), std::to_string(seed).c_str());
            QCOMPARE(bridged.nodeCount(), second.nodeCount());
            QCOMPARE(differences(first, second).empty(),
                     patch.nodes.empty() && patch.graphs.empty() && patch.values.empty());
            bridged.revert(patch);
            QVERIFY(bridged == first);
        }
    }
};
GS_SUITE(DiffTest, "diff");

} // namespace gs::test

#include "diff_test.moc"
