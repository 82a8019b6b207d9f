#include "core/data/real_values.h"
#include "core/ops/schedule.h"
#include "passes/common/storage.h"
#include "passes/quantize/forms.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

namespace gs::test {

/// These tests hold the quantizing passes to the mathematics of rounding, and to what integer kernels require.
class QuantizeTest : public QObject {
    Q_OBJECT

    static Run quantized(const Model& model, const QString& passes = "quantize", RunOptions options = {}) {
        if (options.feed.empty())
            options.feed = drawLikelyFeed(model);
        return runPasses(model, pipelineOf(passes), options);
    }

    static Feed feedOf(const Model& model, Floats numbers) {
        const ValueId input = model[model.mainGraph()].inputs.at(0);
        return {{input, Tensor{model[input].type, Bytes::from(std::move(numbers))}}};
    }

    static const Value& valueNamed(const Model& model, std::string_view name) { return model[model.findValue(name)]; }

    /// The result names the operators that touch a float, in any graph.
    static QString floatOperatorsOf(const Model& model) {
        std::set<QString> names;
        const auto isInFloat = [&](ValueId id) { return id && isFloat(model[id].type.element); };
        for (const GraphId graph : model.graphs())
            for (const NodeId id : model.nodesOf(graph))
                if (std::ranges::any_of(model[id].operands, isInFloat) ||
                    std::ranges::any_of(model[id].results, isInFloat))
                    names.insert(toQt(operatorNameOf(model[id])));
        return QStringList(names.begin(), names.end()).join(' ');
    }

    static Floats firstResultOf(const Model& model, const Feed& feed) {
        const Feed values = record(model, model.mainGraph(), feed, {});
        const Tensor reals = asFloats(values.at(model[model.mainGraph()].outputs.at(0)));
        return reals.data.elements<float>(reals.count());
    }

    static Model lstm(const char* options) {
        return modelOf(fmt::format(R"(graph main(x: f32[8,6,4]) -> (y) {{
            w = const f32[4,4] random(1)
            r = const f32[4,4] random(2)
            g = const f32[4,4] random(3)
            b = const f32[4] random(4)
            h = var f32[8,4]
            c = var f32[8,4]
            y = UNIDIRECTIONAL_SEQUENCE_LSTM(x, w,r,g,w, r,g,w,g, _,_,_, b,b,b,b, _,_, 
                h,c) fused_activation_function=TANH {}
        }})",
                                   options));
    }

private Q_SLOTS:
    void scalesFollowTheRanges() {
        const Model model = modelOf(R"(graph main(x: f32[3,2]) -> (y) {
            w = const f32[2,2] [1.27, -0.5, 0, 12.7]
            y = FULLY_CONNECTED(x, w)
        })");
        const Model result = quantized(model, "quantize", {.feed = feedOf(model, {-0.55F, 0, 2, 0, 0, 1})}).model;
        QCOMPARE(operatorsOf(result), "QUANTIZE FULLY_CONNECTED DEQUANTIZE");
        QCOMPARE(valueNamed(result, "x_i8").quantization.scale.at(0), 0.01F);
        QCOMPARE(valueNamed(result, "x_i8").quantization.zeroPoint.at(0), -128 + 55);
        const Value& weights = valueNamed(result, "w");
        QCOMPARE(weights.quantization.scale.at(0), 0.01F);
        QCOMPARE(weights.quantization.scale.at(1), 0.1F);
        QCOMPARE(weights.data->elements<std::int8_t>(4), (std::vector<std::int8_t>{127, -50, 0, 127}));
    }

    void theBiasMakesUpForRoundedWeights() {
        const Model model = modelOf(R"(graph main(x: f32[2,2]) -> (y) {
            w = const f32[1,2] [127, 0.4]
            y = FULLY_CONNECTED(x, w)
        })");
        // The second weight is rounded to 0, and its input is 10 on average.
        const Model result = quantized(model, "quantize", {.feed = feedOf(model, {0, 9, 0.1F, 11})}).model;
        const Value& bias = valueNamed(result, "w_bias");
        const float step = bias.quantization.scale.at(0);
        QVERIFY(std::abs(static_cast<float>(bias.data->load<std::int32_t>(0)) * step - 4) <= step / 2);
    }

    void eachIntegerFormRuns_data() {
        QTest::addColumn<QString>("output");
        const Model model = modelAt("tests/data/integer_forms.gsir");
        for (const ValueId output : model[model.mainGraph()].outputs)
            QTest::newRow(model[output].name.c_str()) << toQt(model[output].name);
    }
    void eachIntegerFormRuns() {
        QFETCH(const QString, output);
        QByteArray text = contentsOf("tests/data/integer_forms.gsir");
        const qsizetype outputs = text.indexOf("-> (");
        text.replace(outputs, text.indexOf('{') - outputs, "-> (" + output.toUtf8() + ") ");
        const Model model = runPasses(modelOf(text.toStdString()), {&passNamed("remove-identities")}).model;
        const Op op = model[model.producer(model[model.mainGraph()].outputs[0])].op;
        const bool givesIndices = passes::integerFormOf(op)->resultScale == passes::ResultScale::None;

        for (const char* pass : {"quantize", "quantize-int16"}) {
            const Run run = quantized(model, pass);
            QCOMPARE(faultIn(savedAndRead(run.model, Format::TFLite)), "");
            QVERIFY2(run.verdict.approximates() && run.verdict.snr > (givesIndices ? 10 : 28),
                     toString(run.verdict).c_str());
            const bool hasForm = pass == std::string_view("quantize") ||
                                 passes::integerFormOf(op)->widths == passes::Widths::BytesAndShorts;
            QCOMPARE(floatOperatorsOf(run.model).remove("DEQUANTIZE").remove("QUANTIZE").trimmed().isEmpty(), hasForm);
            QCOMPARE(run.passes[0].misses.empty(), hasForm);
        }
    }

    void tiedScalesNeedNoConversion() {
        const Run run = quantized(modelOf(R"(graph main(x: f32[50,2]) -> (y) {
            small = const f32[2] [0.5, 0.7]
            large = const f32[2] [3, -2]
            a = MUL(x, small)
            b = MUL(x, large)
            joined = CONCATENATION(a, b) axis=1
            y = RESHAPE(joined) new_shape=[200]
        })"));
        QCOMPARE(operatorsOf(run.model), "QUANTIZE MUL MUL CONCATENATION RESHAPE DEQUANTIZE");
        QVERIFY(valueNamed(run.model, "a").quantization == valueNamed(run.model, "b").quantization);
    }

    void equalizingSavesNarrowChannels() {
        const Rule& rule = ruleNamed("equalize-channels");
        const Model model = modelOf(rule.example);
        const Run with = quantized(model);
        QCOMPARE(with.steps.at(0).rule(), &rule);
        QVERIFY(with.steps[0].verdict.agrees());
        // The narrow channel has a hundredth of the range, and so gains up to 40 dB.
        QVERIFY(with.verdict.snr > quantized(model, "quantize", {.disabled = {&rule}}).verdict.snr.value_or(0) + 20);
    }

    void cellsAreInIntegersInEachState_data() {
        QTest::addColumn<QString>("state");
        for (const char* state : {"reset", "keep", "io"})
            QTest::newRow(state) << state;
    }
    void cellsAreInIntegersInEachState() {
        QFETCH(const QString, state);
        const Run run = quantized(lstm(""), "unroll-lstm,cleanup,quantize,retype-ports",
                                  {.state = stateNamed(state.toStdString()), .portTypes = {{"", ElementType::Int8}}});
        QVERIFY2(run.verdict.approximates() && run.verdict.snr > 30, toString(run.verdict).c_str());
        QCOMPARE(floatOperatorsOf(savedAndRead(run.model, Format::TFLite)), "");
        const Value& early = valueNamed(run.model, "y/t1/c");
        QCOMPARE(early.type.element, ElementType::Int16);
        QVERIFY(early.quantization == valueNamed(run.model, "y/t4/c").quantization);
        if (state == "io")
            QVERIFY(valueNamed(run.model, "state_1").quantization ==
                    valueNamed(run.model, "next_state_1").quantization);
    }

    void aCellClipCostsNoOperator() {
        const QString passes = "unroll-lstm,cleanup,quantize";
        for (const char* clip : {"cell_clip=0.5", "cell_clip=10"}) {
            const Run run = quantized(lstm(clip), passes);
            QCOMPARE(run.model.nodeCount(), quantized(lstm(""), passes).model.nodeCount());
            QVERIFY2(run.verdict.snr > 30, toString(run.verdict).c_str());
        }
    }

    void anIntegerLstmWaitsForLeave() {
        const Model model = modelOf(ruleNamed("integer-lstm-into-gates").example);
        const Run declined = runPasses(model, pipelineOf("unroll-lstm"));
        QVERIFY(declined.steps.empty());
        QCOMPARE(declined.passes[0].misses.size(), 1U);
        QCOMPARE(declined.passes[0].misses[0].remedy, Remedy::AllowLoss);

        for (const State state : {State::Reset, State::Keep, State::Io}) {
            const Run run = runPasses(model, pipelineOf("unroll-lstm"), {.state = state, .allowsLoss = true});
            QVERIFY2(run.steps.at(0).verdict.snr > 35, toString(run.steps[0].verdict).c_str());
            QCOMPARE(floatOperatorsOf(run.model), "");
        }
    }

    void dequantizingKeepsSaturationUnlessAskedNotTo() {
        const Model model = modelOf(R"(graph main(x: f32[3]) -> (y) {
            q: i8[3] quant(scale=0.5, zero_point=0) = QUANTIZE(x)
            twice: i8[3] quant(scale=0.5, zero_point=0) = ADD(q, q)
            less: i8[3] quant(scale=0.5, zero_point=0) = SUB(twice, q)
            y: f32[3] = DEQUANTIZE(less)
        })");
        const Feed feed = feedOf(model, {1.2F, 50, -60});
        const Model clamped = runPasses(model, pipelineOf("dequantize")).model;
        QCOMPARE(firstResultOf(clamped, feed), (Floats{1.2F, 13.5F, -4}));
        const RunOptions plainly{.disabled = {&ruleNamed("operator-into-clamped-float")}};
        QCOMPARE(operatorsOf(runPasses(model, pipelineOf("dequantize"), plainly).model), "ADD SUB");
    }

    void aReluThatOnlyARangeShowsIsKept() {
        const Model model = modelOf(ruleNamed("operator-into-float").example);
        const Model result = runPasses(model, pipelineOf("dequantize")).model;
        const NodeId layer = schedule(result, result.mainGraph()).at(1);
        QVERIFY(get(result[layer], attr::activation) == Activation::Relu);
    }

    void bytesChangeTheirSignWithoutLoss() {
        const Model model = modelOf(ruleNamed("retype-port").example);
        const Run run = runPasses(model, pipelineOf("retype-ports"), {.portTypes = {{"", ElementType::Int8}}});
        QVERIFY2(run.verdict.agrees(), toString(run.verdict).c_str());
        QCOMPARE(valueNamed(run.model, "x").quantization.zeroPoint.at(0), 100 - 128);
        QCOMPARE(valueNamed(run.model, "y").quantization.zeroPoint.at(0), -128);
    }

    void poorDataIsWarnedOf() {
        const Model model = modelOf("graph main(x: f32[2]) -> (y) {\n dead = RELU(x)\n y = ADD(x, dead)\n}");
        const Run run = quantized(model, "quantize", {.feed = feedOf(model, {-1, -2})});
        QCOMPARE(run.passes[0].warnings.size(), 2U);
        GS_CONTAINS(run.passes[0].warnings[0], "only 1 sample");
        GS_CONTAINS(run.passes[0].warnings[1], "\"dead\" is zero for all of the data");
    }
};
GS_SUITE(QuantizeTest, "quantize");

} // namespace gs::test

#include "quantize_test.moc"
