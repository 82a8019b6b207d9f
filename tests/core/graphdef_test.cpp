#include "core/formats/files.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ops/dialect.h"
#include "core/verify/compare.h"
#include "core/verify/model_check.h"
#include "tests/support/cases.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <QRegularExpression>

namespace gs::test {

class GraphDefTest : public QObject {
    Q_OBJECT

    /// In pairs: a graph, and its values.
    const std::vector<Case> _recorded = casesIn("tests/core/graphdef/recorded.cases");
    const std::vector<Case> _idioms = casesIn("tests/core/graphdef/idioms.cases");

    static constexpr const char* input =
        "node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } }\n"
        "  attr { key: 'shape' value { shape { dim { size: 2 } } } } }\n";

    static Result<Opened> opening(const std::string& text) { return reading(Bytes::from(text), "g.pbtxt"); }
    static Model graphOf(const std::string& nodes) { return orFail(opening(input + nodes)).model; }
    static std::string errorIn(const std::string& nodes) {
        const Result<Opened> opened = opening(input + nodes);
        return opened ? "it opens" : opened.error().message;
    }
    static std::string constant(const std::string& tensor) {
        return "node { name: 'c' op: 'Const' attr { key: 'value' value { tensor { " + tensor +
               " } } } }\n"
               "node { name: 'y' op: 'Identity' input: 'c' }";
    }

    static void verifyResults(const Model& model, const Model& values) {
        const Graph& ports = model[model.mainGraph()];
        std::span recorded(values[values.mainGraph()].outputs);
        Feed feed;
        for (const ValueId id : ports.inputs)
            feed[id] = tensorOf(values[std::exchange(recorded, recorded.subspan(1))[0]]);
        const std::vector<Tensor> results = orFail(runModel(model, feed));
        QCOMPARE(results.size(), recorded.size());
        for (std::size_t index = 0; index < results.size(); ++index) {
            const Tensor expected = tensorOf(values[recorded[index]]);
            QCOMPARE(toString(model[ports.outputs[index]].type), toString(expected.type));
            const Verdict verdict = compare("y", expected, results[index], Precision::OfLargest, 1e-5).verdict;
            QVERIFY2(verdict.agrees(), toString(verdict).c_str());
        }
    }

private Q_SLOTS:
    void eachOperator_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < _recorded.size(); index += 2)
            QTest::addRow("%zu %s", index / 2, qPrintable(_recorded[index].heading)) << index;
    }
    /// Its import, its arity, its numbers, and those of what it is lowered to.
    void eachOperator() {
        QFETCH(const std::size_t, index);
        const auto& [name, text] = _recorded[index];
        const Model values = modelOf(_recorded[index + 1].text);
        const Model model = orFail(opening(text)).model;
        QCOMPARE(operatorsOf(model).section(' ', 0, 0), "tf." + name);
        QCOMPARE(textOf(modelOf(textOf(model))), textOf(model));
        verifyResults(model, values);

        const QRegularExpression firstInput("(name: \"y\" op: \"\\w+\")( input: \"[\\w/]+\")");
        // IdentityN takes any number, as long as it has one for each result that is read.
        for (const char* wrong : {"\\1", name == "IdentityN" ? "\\1" : "\\1\\2\\2"})
            GS_CONTAINS(opening(toQt(text).replace(firstInput, wrong).toStdString()).error().message,
                        name + " node \"y\"");

        const Run run = runPasses(model, pipelineOf("lower-tf"));
        for (const Step& step : run.steps)
            QVERIFY2(step.verdict.agrees() || (step.fidelity().isLossy() && step.verdict.approximates()),
                     toString(step.verdict).c_str());
        verifyResults(savedAndRead(run.model, Format::TFLite), values);
    }

    void eachIdiom_data() {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < _idioms.size(); index += 2)
            QTest::addRow("%zu %s", index / 2, qPrintable(_idioms[index].heading)) << index;
    }
    void eachIdiom() {
        QFETCH(const std::size_t, index);
        const Model values = modelOf(_idioms[index + 1].text);
        const Model model = orFail(opening(_idioms[index].text)).model;
        verifyResults(model, values);
        const Run run = runPasses(model, pipelineOf("lower-tf,cleanup"));
        for (const Step& step : run.steps)
            QVERIFY2(step.verdict.agrees(), toString(step.verdict).c_str());
        QCOMPARE(operatorsOf(run.model), _idioms[index].heading);
        QVERIFY(run.passes[0].misses.empty());
        verifyResults(savedAndRead(run.model, Format::TFLite), values);
    }

    void everyKernelHasACase() {
        const QByteArray graphs =
            contentsOf("tests/core/graphdef/recorded.cases") + contentsOf("tests/core/graphdef/idioms.cases");
        for (const OpInfo& row : operatorTable())
            if (row.name.starts_with("tf.") && hasKernel(row.op))
                QVERIFY2(graphs.contains(fmt::format("op: \"{}\"", row.name.substr(3)).c_str()),
                         std::string(row.name).c_str());
    }

    void aMalformedEquationIsToldAsSuch() {
        for (const auto& [equation, reason] :
             std::vector<std::pair<const char*, const char*>>{{"i,i", "is not one for 2 operands"},
                                                              {"i->i", "is not one for 2 operands"},
                                                              {"ij,i->i", "has more labels than [2] has axes"},
                                                              {",i->i", "does not fit as a term"},
                                                              {"i,i->.", "does not fit as a term"},
                                                              {"i,i->k", "the label k, which no operand has"}}) {
            const Model model = graphOf(fmt::format("node {{ name: 'y' op: 'Einsum' input: 'x' input: 'x' attr {{ key: "
                                                    "'equation' value {{ s: '{}' }} }} }}",
                                                    equation));
            GS_CONTAINS(runPasses(model, pipelineOf("lower-tf")).passes[0].misses.at(0).reason, reason);
        }
    }

    void aBinaryGraphIsLoweredAndCleaned() {
        const Model model = modelAt("tests/data/graphdef/tiny_cnn.pb");
        const Run run = runPasses(model, registry().suggestPasses(model));
        QVERIFY(run.verdict.agrees());
        QCOMPARE(operatorsOf(run.model), "CONV_2D MAX_POOL_2D DEPTHWISE_CONV_2D AVERAGE_POOL_2D SQUEEZE SOFTMAX");
        GS_CONTAINS(textOf(run.model), "graph main(input: f32[1,8,8,3]) -> (output)");
    }

    void optionsNameTheirElementTypes() {
        const Model model = modelOf(
            "graph main(x: f32[?]) -> (same, whole) {\n same = tf.Identity(x)\n whole = tf.Cast(x) DstT=INT64\n}");
        const std::string text = textOf(savedAndRead(runPasses(model, pipelineOf("lower-tf")).model, Format::TFLite));
        GS_CONTAINS(text, "(x) out_type=INT32");
        GS_CONTAINS(text, "(x) out_data_type=INT64");
    }

    void nodesMayBeUnsortedAndHaveControlInputs() {
        const Model model = graphOf("node { name: 'y' op: 'Tanh' input: 'u:1' input: '^wait' }\n"
                                    "node { name: 'wait' op: 'NoOp' input: '^check' }\n"
                                    "node { name: 'check' op: 'Assert' input: 'equal' }\n"
                                    "node { name: 'equal' op: 'Equal' input: 'x' input: 'x' }\n"
                                    "node { name: 'u' op: 'Mystery' input: 'x' attr { key: 'k' value { i: 3 } } }");
        QCOMPARE(operatorsOf(model), "tf.Mystery tf.Tanh");
        GS_CONTAINS(textOf(model), "-> (y)");
        GS_CONTAINS(textOf(model), "tf.Tanh(\"u:1\")");
        QCOMPARE(textOf(modelOf(textOf(model))), textOf(model));
        GS_CONTAINS(writeModel(model, Format::TFLite).error().message, "the tf.Mystery at \"u\"");
    }

    void aLoopOpensWithoutItsBackEdge() {
        GS_CONTAINS(textOf(graphOf("node { name: 'm' op: 'Merge' input: 'x' input: 'n' }\n"
                                   "node { name: 'n' op: 'NextIteration' input: 'm' }\n"
                                   "node { name: 'y' op: 'Exit' input: 'm' }")),
                    "\"Merge\"(x, _)");
    }

    void anUnknownAttributeMakesAnOperatorOpaque() {
        const Model model = graphOf("node { name: 'y' op: 'Relu' input: 'x' attr { key: 'ceiling' value { f: 2 } } }");
        GS_CONTAINS(runPasses(model, pipelineOf("lower-tf")).passes[0].misses.at(0).reason, "has an attribute");
    }

    void shortListsAreFilledIn() {
        GS_CONTAINS(textOf(graphOf(constant("dtype: DT_INT8 tensor_shape { dim { size: 3 } } int_val: [4, -5]"))),
                    "i8[3] [4, -5, -5]");
        GS_CONTAINS(textOf(graphOf(constant("dtype: DT_FLOAT tensor_shape { dim { size: 2 } }"))), "f32[2] [0, 0]");
        GS_CONTAINS(textOf(graphOf(constant("dtype: DT_HALF half_val: 15360"))), "f16[] [1]");
    }

    void anEmptyShapeIsUnknownInOldFiles() {
        const std::string node = "node { name: 's' op: 'Placeholder' attr { key: 'dtype' value { type: DT_INT32 } }"
                                 " attr { key: 'shape' value { shape {} } } }";
        GS_CONTAINS(textOf(graphOf(node + " versions { producer: 21 }")), "s: i32[*]");
        GS_CONTAINS(textOf(graphOf(node + " versions { producer: 22 }")), "s: i32[]");
    }

    void aBomAndCrlfChangeNothing() {
        const QByteArray text = contentsOf("tests/data/graphdef/tiny_norm.pbtxt");
        QCOMPARE(textOf(orFail(opening("\xef\xbb\xbf\r\n# note\r\n" +
                                       QByteArray(text).replace("\n", "\r\n\r\n").replace("  ", "\t").toStdString()))
                            .model),
                 textOf(orFail(opening(text.toStdString())).model));
    }

    void faultsNameTheirNode() {
        const std::vector<std::pair<std::string, const char*>> faults{
            {"node { name: 'y' op: 'Relu' input: 'xx' }",
             "the Relu node \"y\" reads \"xx\", but no node has that name. Did you mean x?"},
            {"node { name: 'y' op: 'Relu' input: 'x:1' }", "the Placeholder node \"x\": it gives 1 result"},
            {"node { name: 'x' op: 'NoOp' }", "two nodes are named \"x\""},
            {"node { name: 'y' op: 'Relu' input: 'y' }", "the Relu node \"y\" depends on a cycle"},
            {"node { name: 'y' op: 'AvgPool' input: 'x' }", "the AvgPool node \"y\": it lacks the attribute padding"},
            {"node { name: 'y' op: 'Odd' input: 'z:4000000000' } node { name: 'z' op: 'Odd' }",
             "the Odd node \"z\": its 4000000001 results are past"},
            {"node { name: 'w' op: 'VariableV2' }", "still has variables, such as the VariableV2 node \"w\""},
            {"node { name: 'p' op: 'Placeholder' input: 'x' attr { key: 'dtype' value { type: DT_BOOL } } }",
             "node \"p\": it takes no operand"},
            {constant("dtype: DT_FLOAT } } } input: 'x' attr { value { tensor {"),
             "the Const node \"c\": it takes no operand"},
            {constant("dtype: DT_FLOAT tensor_shape { dim { size: 99999999999 } }"),
             "the Const node \"c\": it claims to be f32[99999999999]"},
            {constant("dtype: DT_FLOAT tensor_content: 'abc'"), "the Const node \"c\": it is f32[], but holds 3 bytes"},
            {constant("dtype: DT_FLOAT float_vals: 1"), "g.pbtxt:3:"},
            {"library { " + std::string(QByteArray("a { ").repeated(100'000)), "g.pbtxt:3:"},
        };
        for (const auto& [nodes, message] : faults)
            GS_CONTAINS(errorIn(nodes), message);
        GS_CONTAINS(reading(Bytes::from(std::string("\x08\x01\x12\x02\x0a\x01")), "saved_model.pb").error().message,
                    "SavedModel");
        GS_CONTAINS(
            reading(Bytes::from(contentsOf("tests/data/graphdef/tiny_cnn.pb").left(999)), "cut.pb").error().message,
            "cut.pb: the GraphDef is damaged or cut off");
    }
};
GS_SUITE(GraphDefTest, "graphdef");

} // namespace gs::test

#include "graphdef_test.moc"
