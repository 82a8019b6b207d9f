#include "core/verify/model_check.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <QFileInfo>

namespace gs::test {

/// These tests run whole passes, on files that TensorFlow wrote or runs.
class PipelinesTest : public QObject {
    Q_OBJECT

    static std::vector<std::string> interfaceOf(const Model& model) {
        std::vector<std::string> ports;
        const Graph& main = model[model.mainGraph()];
        for (const auto* side : {&main.inputs, &main.outputs})
            for (const ValueId id : *side)
                ports.push_back(model[id].name + ": " + toString(model[id].type));
        return ports;
    }

private Q_SLOTS:
    void everyStepAgreesOnTheTraps_data() {
        QTest::addColumn<QString>("path");
        for (const QString& path : filesIn("tests/data/traps"))
            QTest::newRow(qPrintable(QFileInfo(path).baseName())) << path;
    }
    void everyStepAgreesOnTheTraps() {
        QFETCH(const QString, path);
        const Model original = modelAt(path);
        for (const State state : {State::Reset, State::Keep, State::Io}) {
            const Run run =
                runPasses(original, pipelineOf("unroll-lstm,unroll-rnn,fold-batchnorm,remove-reshapes,cleanup"),
                          {.state = state});
            for (const Step& step : run.steps)
                QVERIFY2(step.verdict.agrees(), toString(step.verdict).c_str());
            QVERIFY2(run.verdict.agrees() || run.steps.empty(), toString(run.verdict).c_str());
            const Model exported = savedAndRead(run.model, Format::TFLite);
            QCOMPARE(faultIn(exported), "");
            if (state != State::Io)
                QCOMPARE(interfaceOf(exported), interfaceOf(original));
        }
    }

    void operatorsThatRemain_data() {
        QTest::addColumn<QString>("model");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<QString>("name");
        QTest::addColumn<int>("count");
        const auto row = [](const char* model, const char* passes, const char* name, int count) {
            QTest::addRow("%s %s", model, name) << model << passes << name << count;
        };
        for (const char* model : {"converted/gru_reset_after", "converted/lstm_keras3"})
            for (const auto& [name, count] :
                 {std::pair("WHILE", 0), {"GATHER", 0}, {"SLICE", 0}, {"CONCATENATION", 0}, {"PACK", 1}})
                row(model, "unroll-loops,cleanup", name, count);
        row("converted/lstm_float16", "unroll-lstm", "UNIDIRECTIONAL_SEQUENCE_LSTM", 0);
        row("converted/lstm_float16", "expand-weights", "DEQUANTIZE", 0);
        row("converted/conv1d_dynamic_batch", "cleanup", "MUL", 0);
        row("traps/reshape_is_output", "remove-reshapes", "RESHAPE", 0);
        row("traps/batchnorm_conv_has_relu", "fold-batchnorm", "MUL", 1);
        row("traps/lstm_hybrid", "unroll-lstm", "UNIDIRECTIONAL_SEQUENCE_LSTM", 1);
    }
    void operatorsThatRemain() {
        QFETCH(const QString, model);
        QFETCH(const QString, passes);
        QFETCH(const QString, name);
        const Run run = runPasses(modelAt("tests/data/" + model + ".tflite"), pipelineOf(passes));
        QTEST(static_cast<int>(operatorsOf(run.model).split(' ').count(name)), "count");
        QVERIFY2(!run.verdict.isDifferent(), run.verdict.reason.c_str());
    }

    void stateBecomesPortsWithStableNames() {
        const Model model =
            runPasses(modelAt("tests/data/traps/lstm_plain.tflite"), pipelineOf("unroll-lstm"), {.state = State::Io})
                .model;
        QCOMPARE(interfaceOf(model),
                 (std::vector<std::string>{"t0: f32[2,5,6]", "state_0: f32[2,4]", "state_1: f32[2,4]",
                                           "t15: f32[2,5,4]", "next_state_0: f32[2,4]", "next_state_1: f32[2,4]"}));
        GS_CONTAINS(textOf(model),
                    "(input_0 = t0, state_0 = state_0, state_1 = state_1) -> (output_0 = t15, next_state_0 =");
    }

    void lostStateShowsInTheSecondInvocation() {
        const Model original = modelAt("tests/data/traps/lstm_plain.tflite");
        const Verdict verdict =
            checkModel(original, runPasses(original, pipelineOf("unroll-lstm")).model, Resets::No, {}, {});
        QVERIFY(verdict.isDifferent());
        GS_CONTAINS(verdict.reason, "in invocation 2");
    }

    void passesWorkInsideSubgraphs() {
        const Run run = runPasses(modelOf(R"(graph main(flag: bool[], x: f32[2]) -> (y) {
              y: f32[2] = IF(flag, x) then_subgraph_index=@branch else_subgraph_index=@branch
            }
            graph branch(v: f32[2]) -> (w) {
              square = MUL(v, v)
              w = RELU6(square)
            })"),
                                  pipelineOf("cleanup"));
        QCOMPARE(run.model.nodeCount(), 2U);
        QVERIFY(run.verdict.agrees());
    }

    void aSkippedStepStaysUndone() {
        const Run run = runPasses(modelAt("tests/data/examples/conv_batchnorm.gsir"),
                                  pipelineOf("fold-batchnorm,cleanup"), {.skip = {StepNumber{2}}});
        QCOMPARE(operatorsOf(run.model), "CONV_2D ADD");
        QVERIFY(run.steps.at(1).isSkipped);
    }

    void exportsComputeWhatTheMathematicsSays_data() {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("passes");
        QTest::addColumn<Floats>("input");
        QTest::addColumn<Floats>("expected");
        QTest::newRow("a bound beyond int32") << R"(graph main(x: f32[3]) -> (y) {
            one = const i64[1] [1]
            far = const i64[1] [1099511627776]
            y = tf.StridedSlice(x, one, far, one)
        })"
                                              << "lower-tf" << Floats{1, 2, 3} << Floats{2, 3};
        QTest::newRow("softplus far below zero") << R"(graph main(x: f32[2]) -> (y) {
            s = tf.Softplus(x)
            y = tf.Log(s)
        })"
                                                 << "lower-tf,cleanup" << Floats{-20, -60} << Floats{-20, -60};
        QTest::newRow("an end that counts from a wrapped begin") << R"(graph main(x: f32[4]) -> (y) {
            begin = const i32[1] [-2]
            two = const i32[1] [2]
            one = const i32[1] [1]
            y = STRIDED_SLICE(x, begin, two, one) offset=true
        })"
                                                                 << "cleanup" << Floats{1, 2, 3, 4} << Floats{3, 4};
        QTest::newRow("weights of four bits") << R"(graph main(x: f32[2]) -> (y) {
            q = const i4[2] quant(scale=0.5, zero_point=0) x"93"
            w = DEQUANTIZE(q)
            y = MUL(x, w)
        })"
                                              << "expand-weights" << Floats{2, 2} << Floats{3, -7};
    }
    void exportsComputeWhatTheMathematicsSays() {
        QFETCH(const QString, graph);
        QFETCH(const QString, passes);
        QFETCH(const Floats, input);
        QFETCH(const Floats, expected);
        const Run run = runPasses(modelOf(graph.toStdString()), pipelineOf(passes));
        QVERIFY2(run.verdict.agrees(), toString(run.verdict).c_str());
        const Model saved = savedAndRead(run.model, Format::TFLite);
        const Tensor x{{ElementType::Float32, Shape{std::ssize(input)}}, Bytes::from(input)};
        const Tensor y = orFail(runModel(saved, {{saved.findValue("x"), x}})).at(0);
        QCOMPARE(y.count(), expected.size());
        for (std::size_t index = 0; index < expected.size(); ++index)
            QCOMPARE(y.as<float>()[index], expected[index]);
    }

    void savedLayersHaveTheOperandsThatRuntimesWant() {
        const Model saved = savedAndRead(modelOf(R"(graph main(x: f32[1,1,1,3]) -> (y) {
            filter = const f32[2,1,1,3] random(1)
            weights = const f32[2,2] random(2)
            c = CONV_2D(x, filter) stride_h=1 stride_w=1
            y = FULLY_CONNECTED(c, weights)
        })"),
                                         Format::TFLite);
        const Node& conv = saved[saved.producer(saved.findValue("c"))];
        QCOMPARE(saved[conv.operands.at(2)].data->elements<float>(2), (Floats{0, 0}));
        QCOMPARE(saved[saved.producer(saved.findValue("y"))].operands.size(), 3U);
    }

    void aStopRequestEndsTheRun() {
        std::stop_source source;
        source.request_stop();
        const Run run = runPasses(modelAt("tests/data/traps/lstm_plain.tflite"), pipelineOf("unroll-lstm"),
                                  {.budget = {.stop = source.get_token()}});
        QVERIFY(run.steps.empty());
        QVERIFY(!run.verdict.isChecked());
    }

    void theSampleSuggestsTheThreeCorePasses() {
        QCOMPARE(registry().suggestPasses(modelAt("resources/samples/keyword_spotter.gsir")),
                 pipelineOf("unroll-lstm,fold-batchnorm,remove-reshapes"));
    }
};
GS_SUITE(PipelinesTest, "pipelines");

} // namespace gs::test

#include "pipelines_test.moc"
