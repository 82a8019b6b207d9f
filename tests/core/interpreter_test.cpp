#include "core/interpreter/kernels/kernels.h"
#include "core/ops/tflite/dialect.h"
#include "core/verify/compare.h"
#include "core/verify/model_check.h"
#include "tests/support/cases.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <cmath>

namespace gs::test {

class InterpreterTest : public QObject {
    Q_OBJECT

    static std::vector<Case> allCases() {
        std::vector<Case> cases = casesIn("tests/core/kernels/kernels.cases");
        std::ranges::copy(casesIn("tests/core/kernels/quantized.cases"), std::back_inserter(cases));
        return cases;
    }

    const std::vector<Case> _cases = allCases();
    const std::vector<Case> _recorded = casesIn("tests/core/kernels/recorded.cases");

    static std::string whyItDoesNotRun(const char* text, const Budget& budget = {}) {
        const auto results = runModel(modelOf(text), {}, budget);
        return results ? "it runs" : results.error().message;
    }

private Q_SLOTS:
    void kernelsMatchTensorFlow_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < _cases.size(); ++index)
            QTest::newRow(qPrintable(_cases[index].heading)) << index;
    }
    /// The second invocation counts, so that state does.
    void kernelsMatchTensorFlow() {
        QFETCH(const std::size_t, index);
        QCOMPARE(_recorded.at(index).heading, _cases[index].heading);
        const Model model = modelOf(_cases[index].text);
        const Model recorded = modelOf(_recorded[index].text);
        const Program program = Program::ofGraph(model, model.mainGraph());
        Interpreter interpreter;
        interpreter.invoke(program, {});
        const std::vector<Tensor> results = interpreter.invoke(program, {});
        const std::vector<ValueId>& expected = recorded[recorded.mainGraph()].outputs;
        QCOMPARE(results.size(), expected.size());
        for (std::size_t output = 0; output < results.size(); ++output) {
            const Value& value = recorded[expected[output]];
            const Tensor stored{results[output].type, results[output].data};
            const Verdict verdict = compare(value.name, tensorOf(value), stored, Precision::OfLargest, 1e-5).verdict;
            QVERIFY2(verdict.agrees(), toString(verdict).c_str());
        }
    }

    void everyKernelHasACase() {
        std::set<Op> covered;
        for (const Case& one : _cases) {
            const Model model = modelOf(one.text);
            for (const GraphId graph : model.graphs())
                for (const NodeId id : model.nodesOf(graph))
                    covered.insert(model[id].op);
        }
        // TensorFlow has neither Circle's operators nor ours. Their rules tie them to operators that it has.
        for (const OpInfo& row : operatorTable())
            if (hasKernel(row.op) && tflite::codeOf(row.op).value_or(-1) >= 0)
                QVERIFY2(covered.contains(row.op), std::string(row.name).c_str());
    }

    void aGruFollowsItsEquations() {
        const Model model = modelOf(R"(graph main() -> (y) {
              x = const f32[1,1,1] [2]
              h = const f32[1,1] [0.5]
              a = const f32[1,1] [0.25]
              b = const f32[1,1] [-0.5]
              c = const f32[1,1] [0.75]
              y = UNIDIRECTIONAL_SEQUENCE_GRU(x, h, a, b, c, c, a, b) num_units=1
            })");
        const auto sigmoid = [](double value) { return 1 / (1 + std::exp(-value)); };
        const double z = sigmoid(0.25 * 2 + 0.75 * 0.5);
        const double r = sigmoid(-0.5 * 2 + 0.25 * 0.5);
        const double n = std::tanh(0.75 * 2 + r * -0.5 * 0.5);
        QCOMPARE(orFail(runModel(model, {}))[0].as<float>()[0], static_cast<float>(z * 0.5 + (1 - z) * n));
    }

    /// The input lies on the grid that it is quantized to, so the sums are exact.
    void eachBlockOfWeightsHasItsOwnScale() {
        const Model model = modelOf(R"(graph main() -> (y) {
              x = const f32[1,4] [127, 1, -2, 3]
              s = const f16[2,2] [0.5, 2, 4, 0.25]
              w = const i8[2,4] quant(details={block_size=2, scales=%s, zero_points=-1},
                                      details_type=BlockwiseQuantization) [1, 2, 3, 4, 0, -1, 2, 0]
              y: f32[1,2] = FULLY_CONNECTED(x, w)
            })");
        const Tensor y = orFail(runModel(model, {}))[0];
        QCOMPARE(y.as<float>()[0], (127 + 2) * 0.5F + (-6 + 12) * 2);
        QCOMPARE(y.as<float>()[1], -1 * 4 + -4 * 0.25F);
    }

    void anIndexOutOfRangeIsAnError() {
        GS_CONTAINS(whyItDoesNotRun(
                        "graph main(x: f32[3]) -> (y) {\n i = const i32[] [3]\n y: f32[] = GATHER(x, i) unchecked }"),
                    "3");
    }

    void aDivisionByZeroIsAnError() {
        GS_CONTAINS(whyItDoesNotRun("graph main(x: i32[3]) -> (y) {\n d = const i32[] [0]\n y = DIV(x, d) }"), "zero");
    }

    void anEndlessLoopRunsOutOfBudget() {
        GS_CONTAINS(whyItDoesNotRun(R"(graph main(x: f32[2]) -> (y) {
              y: f32[2] = WHILE(x) cond_subgraph_index=@always body_subgraph_index=@body
            }
            graph always(v: f32[2]) -> (yes) { yes = const bool[] [true] }
            graph body(v: f32[2]) -> (v) {})",
                                    {.work = 1e8}),
                    "budget");
    }

    void aDamagedShapeGetsASmallBudget() {
        GS_CONTAINS(whyItDoesNotRun("graph main(x: f32[100000000]) -> (y) { y: f32[4] = TANH(x) unchecked }"),
                    "64 MiB");
    }

    void aHugeTensorIsNotAllocated() {
        GS_CONTAINS(whyItDoesNotRun(
                        "graph main(x: f32[]) -> (y) {\n size = const i32[2] [1000000, 1000000]\n y = FILL(size, x) }"),
                    "MiB");
    }
};
GS_SUITE(InterpreterTest, "interpreter");

} // namespace gs::test

#include "interpreter_test.moc"
