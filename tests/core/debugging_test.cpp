#include "core/rewrite/address.h"
#include "core/rewrite/findings.h"
#include "core/rewrite/origins.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// These tests cover costs, origins, findings and spans.
class DebuggingTest : public QObject {
    Q_OBJECT

    const Model _sample = modelAt("resources/samples/keyword_spotter.gsir");

    NodeId node(const char* name) const { return orFail(nodeAt(_sample, name)); }

private Q_SLOTS:
    void costsFollowTheShapes() {
        const Costs costs = costsOf(modelAt("tests/data/examples/conv_batchnorm.gsir"));
        QCOMPARE(costs.operators, 3);
        QCOMPARE(costs.multiplyAdds, 8 * 8 * 4 * 3 * 3 * 3);
        QCOMPARE(costs.weightBytes, (4 * 27 + 3 * 4) * 4);
        // The input stays, beside the Mul's operand and its result.
        QCOMPARE(costs.peakActivationBytes, (8 * 8 * 3 + 2 * 8 * 8 * 4) * 4);
        QVERIFY(!costs.isLowerBound);
        QVERIFY(costsOf(modelAt("tests/data/converted/gru_reset_after.tflite")).isLowerBound);
    }

    void unrollingKeepsTheMultiplyAdds() {
        const PassResult pass =
            runPasses(modelAt("tests/data/traps/lstm_plain.tflite"), pipelineOf("unroll-lstm")).passes[0];
        // Two rows of five timesteps, through four gates of four units, from six features and the state.
        QCOMPARE(pass.before.multiplyAdds, 2 * 5 * 4 * 4 * (6 + 4));
        QCOMPARE(pass.after.multiplyAdds, pass.before.multiplyAdds);
    }

    void originsLeadBothWays() {
        const Run run =
            runPasses(_sample, pipelineOf("unroll-lstm,fold-batchnorm,remove-reshapes"), {.verifies = false});
        std::vector<const Step*> steps;
        steps.reserve(run.steps.size());
        for (const Step& step : run.steps)
            steps.push_back(&step);
        const Lineage folded = originsOf(orFail(nodeAt(run.model, "stem/out")), steps);
        QCOMPARE(folded.nodes, (std::set{node("stem/conv"), node("stem/scaled"), node("stem/out")}));
        QCOMPARE(folded.steps, (std::vector{StepNumber{6}, StepNumber{5}}));
        QCOMPARE(fateOf(node("stem/scaled"), steps).nodes, std::set{node("stem/conv")});
        // An Unpack, a Pack, and three cells of 13 operators.
        QCOMPARE(fateOf(node("lstm"), steps).nodes.size(), 2U + 3 * 13);
        QVERIFY(fateOf(node("logits"), steps).nodes.empty());
        QVERIFY(originsOf(node("keywords"), steps).steps.empty());
    }

    void composedPatchesDoWhatTheStepsDo() {
        const Run run = runPasses(_sample, pipelineOf("unroll-lstm,cleanup"), {.state = State::Io, .verifies = false});
        std::vector<const Patch*> patches;
        patches.reserve(run.steps.size());
        for (const Step& step : run.steps)
            patches.push_back(&step.patch);
        Model model = _sample;
        model.apply(composePatches(patches));
        QVERIFY(model == run.model);
        model.revert(composePatches(patches));
        QVERIFY(model == _sample);
    }

    void aNeighbourGetsTheSameAnswer() {
        for (const char* name : {"head/conv", "head/scaled"}) {
            const Finding first = findingsAround(_sample, node(name), registry().catalog(), {}).at(0);
            QCOMPARE(first.miss.value().reason, "its RELU runs before the Mul");
            QCOMPARE(first.miss->culprit, node("head/conv"));
        }
        for (const char* name : {"stem/conv", "stem/scaled", "stem/out"}) {
            const Finding first = findingsAround(_sample, node(name), registry().catalog(), {}).at(0);
            QVERIFY(!first.miss);
            QCOMPARE(first.root, node("stem/scaled"));
        }
    }

    void aMissThatALaterStepResolvesIsDropped() {
        const Model model = modelOf(R"(graph main(x: f32[1,2]) -> (y) {
              half = const f16[2,2] random(1)
              s = const f32[2] [2, 3]
              w = DEQUANTIZE(half)
              d = FULLY_CONNECTED(x, w)
              y = MUL(d, s)
            })");
        const auto missesOf = [&](const char* passes) {
            Run run = runPasses(model, pipelineOf(passes));
            settleMisses(run.passes, run.model, {});
            QStringList reasons;
            for (const PassResult& pass : run.passes)
                for (const Missed& miss : pass.misses)
                    reasons.append(toQt(miss.reason));
            return reasons.join('|');
        };
        QCOMPARE(missesOf("fold-batchnorm,cleanup"), "its filter is stored compressed; expand-weights undoes that");
        GS_CONTAINS(missesOf("fold-batchnorm,expand-weights"), "would apply if it ran again");
        QCOMPARE(missesOf("fold-batchnorm,expand-weights,cleanup"), "");
    }

    void aNodeWithoutANameOfItsOwnGoesByNumber() {
        const Model model = modelOf("graph main(x: f32[1]) -> (b) {\n a: f32[1] {name=\"b\"} = NEG(x)\n b = NEG(a) }");
        QCOMPARE(addressOf(model, NodeId(1)), "#1");
        QCOMPARE(orFail(nodeAt(model, "#1")), NodeId(1));
        GS_CONTAINS(nodeAt(model, "b").error().message, "2 operators");
    }
};
GS_SUITE(DebuggingTest, "debugging");

} // namespace gs::test

#include "debugging_test.moc"
