#include "core/language/rule_file.h"
#include "core/verify/compare.h"
#include "tests/support/models.h"
#include "tests/support/planted.h"
#include "tests/support/suite.h"

#include <cmath>

namespace gs::test {

class VerdictsTest : public QObject {
    Q_OBJECT

    static Tensor floats(Floats values) {
        return {{ElementType::Float32, Shape{std::ssize(values)}}, Bytes::from(std::move(values))};
    }

    static Verdict::Kind kindOf(const Floats& before, const Floats& after, Precision precision) {
        return compare("t", floats(before), floats(after), precision, defaultTolerance).verdict.kind;
    }

private Q_SLOTS:
    void aWrongRuleIsCaughtAtItsOwnStep_data() {
        QTest::addColumn<const void*>("wrong");
        for (const Rule* rule : {&planted::swappedGates, &planted::droppedCellClip, &planted::mulThroughRelu,
                                 &planted::scaleAlongWrongAxis, &planted::relu6ForRelu, &planted::biasSlightlyOff})
            QTest::newRow(std::string(rule->name).c_str()) << static_cast<const void*>(rule);
    }
    void aWrongRuleIsCaughtAtItsOwnStep() {
        QFETCH(const void*, wrong);
        const Pass cells{"cells", "", {&ruleNamed("lstm-into-cells")}};
        const Pass mistake{"mistake", "", {static_cast<const Rule*>(wrong)}};
        const Run run =
            runPasses(modelAt("tests/data/planting_ground.gsir"),
                      {&cells, &mistake, pipelineOf("unroll-lstm")[0], pipelineOf("cleanup")[0]}, {.state = State::Io});
        QVERIFY(run.passes[1].steps > 0);
        QVERIFY(run.steps.back().rule() != wrong);
        for (const Step& step : run.steps) {
            QVERIFY2(step.rule() == wrong ? step.verdict.isDifferent() : step.verdict.agrees(),
                     qPrintable(toQt(step.name()) + ' ' + toQt(toString(step.verdict))));
            QCOMPARE(step.verdict.difference != nullptr, step.rule() == wrong);
        }
    }

    void aStepBesideACustomOperatorIsChecked() {
        const Run run = runPasses(modelOf(R"(graph main(x: f32[2,2]) -> (y) {
              s = const f32[2] [2, 3]
              w = const f32[2,2] random(1)
              before: f32[2,2] = CUSTOM "Decode"(x)
              d = FULLY_CONNECTED(before, w)
              m = MUL(d, s)
              y: f32[2,2] = CUSTOM "Decode"(m)
            })"),
                                  pipelineOf("fold-batchnorm"));
        QVERIFY(run.steps.at(0).verdict.agrees());
        QCOMPARE(run.verdict.kind, Verdict::Kind::NotChecked);
        GS_CONTAINS(run.verdict.reason, "Decode");
    }

    void aRegionThatRandomInputsDoNotFitIsCheckedOnARunOfTheModel() {
        const Model model = modelOf(R"(graph main(x: f32[?,2,2,2]) -> (y) {
              growth = const i32[4] [1, 2, 2, 1]
              w = const f32[2,2,2,2] random(1)
              s = const f32[2] [2, 3]
              dims = SHAPE(x)
              target = MUL(dims, growth)
              t: f32[?,4,4,2] = TRANSPOSE_CONV(target, w, x) stride_h=2 stride_w=2
              y = MUL(t, s)
            })");
        QVERIFY(runPasses(model, pipelineOf("fold-batchnorm")).steps.at(0).verdict.agrees());
        const Pass* mistake = orFail(registry().parseOwnPass("mistake", R"(rule forget-factor "t * s = t" {
              match {
                t = TRANSPOSE_CONV(target, w, x) ...$rest
                y = MUL(t, s)
              }
              replace { y = NEG(t) }
            })",
                                                             "mistake.gsrule"));
        QVERIFY(runPasses(model, {mistake}).steps.at(0).verdict.isDifferent());
    }

    void theUsersDataReplacesTheRandomInputs() {
        const Model model = modelOf("graph main(x: f32[2]) -> (y) { y = RELU(x) }");
        const Pass mistake{"mistake", "", {&planted::relu6ForRelu}};
        QVERIFY(runPasses(model, {&mistake}, {.feed = {{model.findValue("x"), floats({1, 5})}}})
                    .steps.at(0)
                    .verdict.agrees());
        QCOMPARE(
            runPasses(model, {&mistake}, {.feed = {{model.findValue("x"), floats({1, 8})}}}).steps.at(0).verdict.reason,
            R"("y"[1] is 6, but was 8)");
    }

    void roundingInASingleNumberIsNoDifference() {
        // Far below zero, 1 + erf keeps only a few bits.
        const Model model = modelOf(R"(graph main(x: f32[1]) -> (y) {
              half = const f32[] [0.5]
              one = const f32[] [1]
              two = const f32[] [2]
              halved = tf.Mul(half, x)
              root = tf.Sqrt(two)
              scaled = tf.RealDiv(x, root)
              error = tf.Erf(scaled)
              gate = tf.AddV2(one, error)
              y = tf.Mul(halved, gate)
            })");
        for (int notch = 0; notch < 64; ++notch) {
            const Feed feed{{model.findValue("x"), floats({-4 - static_cast<float>(notch) / 64})}};
            const Run run = runPasses(model, pipelineOf("lower-tf"), {.feed = feed});
            QCOMPARE(run.steps.back().rule()->name, "product-into-gelu");
            for (const Verdict& verdict : {run.steps.back().verdict, run.verdict})
                QVERIFY2(!verdict.isDifferent(), verdict.reason.c_str());
        }
    }

    void agreeingTakesNumbers() {
        QCOMPARE(kindOf({}, {}, Precision::PerElement), Verdict::Kind::Same);
        QCOMPARE(kindOf({NAN, NAN}, {NAN, NAN}, Precision::PerElement), Verdict::Kind::NotChecked);
        QCOMPARE(kindOf({NAN, 1}, {NAN, 1}, Precision::PerElement), Verdict::Kind::Agrees);
        QCOMPARE(kindOf({2, 1}, {NAN, 1}, Precision::PerElement), Verdict::Kind::Differs);
    }

    void theErrorIsWhatTheToleranceTests() {
        // The second element is off by 0.5, and is held against rms / 10 + 4 = 4.4.
        const auto verdictAt = [](double tolerance) {
            return compare("t", floats({4, 4}), floats({4, 4.5}), Precision::PerElement, tolerance).verdict;
        };
        QCOMPARE(verdictAt(1).error, 0.5 / 4.4);
        QVERIFY(verdictAt(0.114).agrees());
        QVERIFY(verdictAt(0.113).fails());
    }

    void eachPrecisionHasItsBound() {
        QCOMPARE(kindOf({0, 1}, {-0.0F, 1}, Precision::BitExact), Verdict::Kind::Differs);
        QCOMPARE(kindOf({100, 1}, {100.005F, 1}, Precision::PerElement), Verdict::Kind::Agrees);
        QCOMPARE(kindOf({100, 1}, {100, 1.005F}, Precision::PerElement), Verdict::Kind::Differs);
        QCOMPARE(kindOf({100, 1}, {100, 1.005F}, Precision::OfLargest), Verdict::Kind::Agrees);
        QCOMPARE(kindOf({100, 1}, {100, 1.02F}, Precision::OfLargest), Verdict::Kind::Differs);
    }
};
GS_SUITE(VerdictsTest, "verdicts");

} // namespace gs::test

#include "verdicts_test.moc"
