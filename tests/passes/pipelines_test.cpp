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
        const Graph& main = model[model.graphs()[0]];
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
