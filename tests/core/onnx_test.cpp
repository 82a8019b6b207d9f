#include "core/edit/edits.h"
#include "core/formats/files.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ops/onnx/dialect.h"
#include "core/verify/compare.h"
#include "core/verify/model_check.h"
#include "tests/support/cases.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <QDir>
#include <QTemporaryDir>

#include <google/protobuf/util/message_differencer.h>
#include <onnx/onnx_pb.h>

namespace gs::test {

class OnnxTest : public QObject {
    Q_OBJECT

    using File = ::onnx::ModelProto;

    const std::vector<Case> _operators = casesIn("tests/core/onnx/operators.cases");
    const std::vector<Case> _quantized = casesIn("tests/core/onnx/quantized.cases");
    /// These are the values of both lists above.
    const std::vector<Case> _recorded = casesIn("tests/core/onnx/recorded.cases");

    static constexpr const char* layer = R"(graph main(x: f32[1,2,3,3]) -> (y) {
        w = const f32[2,2,1,1] [1, 2, 3, 4]
        a = onnx.Conv(x, w)
        y = onnx.Relu(a)
    })";

    static File fileOf(const Model& model) {
        File file;
        file.ParseFromString(std::string(bytesOf(model, Format::Onnx).view()));
        return file;
    }
    static Result<Opened> opening(const File& file, const char* path = "m.onnx") {
        return reading(Bytes::from(file.SerializeAsString()), path);
    }
    static std::string errorIn(const File& file, const char* path = "m.onnx") {
        const Result<Opened> opened = opening(file, path);
        return opened ? "it opens" : opened.error().message;
    }
    static Model viaFile(std::string_view text) { return orFail(opening(fileOf(modelOf(text)))).model; }

    /// The tolerance is a part of the largest number.
    static void verifyResults(const Model& model, const Model& values, double tolerance) {
        const Graph& ports = model[model.mainGraph()];
        const std::span recorded(values[values.mainGraph()].outputs);
        Feed feed;
        for (std::size_t index = 0; index < ports.inputs.size(); ++index)
            feed[ports.inputs[index]] = tensorOf(values[recorded[index]]);
        const std::vector<Tensor> results = orFail(runModel(model, feed));
        QCOMPARE(feed.size() + results.size(), recorded.size());
        for (std::size_t index = 0; index < results.size(); ++index) {
            const Tensor expected = tensorOf(values[recorded[feed.size() + index]]);
            const Verdict verdict = compare("y", expected, results[index], Precision::OfLargest, tolerance).verdict;
            QVERIFY2(verdict.agrees(), toString(verdict).c_str());
        }
    }

    static void addRows(const std::vector<Case>& cases) {
        QTest::addColumn<std::size_t>("index");
        for (std::size_t index = 0; index < cases.size(); ++index)
            QTest::addRow("%zu %s", index, qPrintable(cases[index].heading)) << index;
    }

    static File withExternalWeights(const std::string& location, const std::string& offset = "4") {
        File file = fileOf(modelOf(layer));
        ::onnx::TensorProto& weights = *file.mutable_graph()->mutable_initializer(0);
        weights.clear_raw_data();
        weights.set_data_location(::onnx::TensorProto::EXTERNAL);
        for (const auto& [key, value] : {std::pair("location", location), {"offset", offset}, {"length", "16"}}) {
            ::onnx::StringStringEntryProto& entry = *weights.add_external_data();
            entry.set_key(key);
            entry.set_value(value);
        }
        return file;
    }

private Q_SLOTS:
    void eachOperator_data() { addRows(_operators); }
    /// This tries its file, its numbers, and those of what it is lowered to.
    void eachOperator() {
        QFETCH(const std::size_t, index);
        const Model values = modelOf(_recorded.at(index).text);
        const Model model = viaFile(_operators[index].text);
        GS_CONTAINS(operatorsOf(model), _operators[index].heading);
        QCOMPARE(textOf(modelOf(textOf(model))), textOf(model));
        verifyResults(model, values, 1e-5);

        const Run run = runPasses(model, pipelineOf("lower-onnx,cleanup"));
        for (const Step& step : run.steps)
            QVERIFY2(step.verdict.agrees(), toString(step.verdict).c_str());
        verifyResults(savedAndRead(run.model, Format::TFLite), values, 1e-5);
    }

    void eachIntegerOperator_data() { addRows(_quantized); }
    /// Runtimes round differently, so a result may be a step off.
    void eachIntegerOperator() {
        QFETCH(const std::size_t, index);
        const Model values = modelOf(_recorded.at(_operators.size() + index).text);
        const Model model = viaFile(_quantized[index].text);
        verifyResults(model, values, 1e-5);

        const Run run = runPasses(model, pipelineOf("lower-onnx,cleanup"));
        QVERIFY(!run.verdict.fails());
        QCOMPARE(operatorsOf(run.model).count("DEQUANTIZE"), 1);
        verifyResults(savedAndRead(run.model, Format::TFLite), values, 0.05);
    }

    void everyKernelHasACase() {
        QString cases = contentsOf("tests/core/onnx/operators.cases") + contentsOf("tests/core/onnx/quantized.cases");
        for (const OpInfo& row : operatorTable())
            if (gs::onnx::owns(row.op) && hasKernel(row.op) && row.family != Family::Control)
                GS_CONTAINS(cases, toQt(fmt::format("## {}\n", row.name)));
    }

    void aSavedFileLosesNothing_data() {
        QTest::addColumn<QString>("path");
        for (const QString& path :
             filesIn("tests/data/onnx") + QStringList(projectPath("resources/samples/shapes.onnx")))
            QTest::newRow(qPrintable(QFileInfo(path).fileName())) << path;
    }
    /// Fields that the library does not know are compared too.
    void aSavedFileLosesNothing() {
        QFETCH(const QString, path);
        File original;
        QVERIFY(original.ParseFromString(contentsOf(path).toStdString()));
        const Model model = modelAt(path);
        std::string differences;
        google::protobuf::util::MessageDifferencer differencer;
        differencer.set_message_field_comparison(google::protobuf::util::MessageDifferencer::EQUIVALENT);
        for (const char* list : {"node", "initializer", "value_info"})
            differencer.TreatAsSet(::onnx::GraphProto::descriptor()->FindFieldByName(list));
        differencer.TreatAsSet(::onnx::NodeProto::descriptor()->FindFieldByName("attribute"));
        // Elements may be stored in another way, and are compared as the model has them.
        for (const char* data : {"raw_data", "float_data", "int32_data", "int64_data"})
            differencer.IgnoreField(::onnx::TensorProto::descriptor()->FindFieldByName(data));
        differencer.ReportDifferencesToString(&differences);
        QVERIFY2(differencer.Compare(original, fileOf(model)), differences.c_str());

        const Model again = orFail(opening(fileOf(model))).model;
        for (const ValueId id : model.valuesOf(model.mainGraph()))
            QVERIFY(again[again.findValue(model[id].name)].data == model[id].data);
        QCOMPARE(fileOf(modelOf(textOf(model))).SerializeAsString(), fileOf(model).SerializeAsString());
    }

    void aFieldOfALaterVersionSurvivesAnEdit() {
        File file = fileOf(modelOf(layer));
        file.mutable_graph()->mutable_node(0)->mutable_unknown_fields()->AddLengthDelimited(99, "news");
        Model model = orFail(opening(file)).model;
        model.apply(orFail(edit::insert(model, Op::OnnxTanh, model.findValue("a"))).patch);
        const File saved = fileOf(model);
        QCOMPARE(saved.graph().node(0).unknown_fields().field(0).length_delimited(), "news");
        QCOMPARE(saved.graph().node(1).op_type(), "Tanh");
    }

    void theOperatorsOfThePaletteAreThoseOfTheModel() {
        const Model original = viaFile(layer);
        const std::vector<Op> palette = edit::insertableOperators(original, original.mainGraph());
        QCOMPARE(std::ranges::count(palette, Op::Relu), 0);
        for (const Op op : {Op::OnnxConv, Op::OnnxMul, Op::OnnxMaxPool, Op::OnnxReshape, Op::OnnxTile, Op::OnnxClip}) {
            QCOMPARE(std::ranges::count(palette, op), 1);
            Model model = original;
            model.apply(orFail(edit::insert(model, op, model.findValue("a"))).patch);
            const Feed feed = drawLikelyFeed(original);
            QVERIFY(orFail(runModel(model, feed)) == orFail(runModel(original, feed)));
            QCOMPARE(fileOf(model).graph().node_size(), 3);
        }
    }

    void anOperatorOfTfLiteIsRefused() {
        const Model model = modelOf("graph main(x: f32[2]) -> (y) {\n a = onnx.Relu(x)\n y = TANH(a)\n}");
        GS_CONTAINS(writeModel(model, Format::Onnx).error().message,
                    "the TANH at \"y\", which is an operator of TFLite");
        GS_CONTAINS(writeModel(model, Format::TFLite).error().message, "The pass lower-onnx lowers it");
    }

    void aSpellingOfAnotherOperatorSetIsRefused() {
        const Model model =
            modelOf("graph main(x: f32[1,2]) -> (y) {\n a = onnx.Relu@14(x)\n y = onnx.Squeeze@11(a) axes=[0]\n}");
        GS_CONTAINS(writeModel(model, Format::Onnx).error().message, "its axes must be an operand");
    }

    void externalDataStaysInsideTheFolder() {
        const QTemporaryDir outer;
        QDir(outer.path()).mkdir("model");
        const Bytes weights = Bytes::from(Floats{9, 1, 2, 3, 4});
        writeFile(outer.filePath("model/weights"), weights);
        writeFile(outer.filePath("secret"), weights);
        QFile::link(outer.filePath("secret"), outer.filePath("model/link"));
        const std::string path = outer.filePath("model/m.onnx").toStdString();

        const Model model = orFail(opening(withExternalWeights("weights"), path.c_str())).model;
        QCOMPARE(model[model.findValue("w")].data->elements<float>(4), (Floats{1, 2, 3, 4}));
        QCOMPARE(fileOf(model).graph().initializer(0).raw_data().size(), 16U);
        for (const std::string& outside : {std::string("../secret"), outer.filePath("secret").toStdString()})
            GS_CONTAINS(errorIn(withExternalWeights(outside), path.c_str()), "is not inside the model's folder");
        GS_CONTAINS(errorIn(withExternalWeights("link"), path.c_str()), "leads out of the model's folder");
        GS_CONTAINS(errorIn(withExternalWeights("lost"), path.c_str()), "\"lost\" is missing");
        GS_CONTAINS(errorIn(withExternalWeights("weights", "8"), path.c_str()), "ends at byte 20");
        GS_CONTAINS(errorIn(withExternalWeights("weights", "-1"), path.c_str()), "is no number");
    }

    void faultsAreNamed() {
        using Graph = ::onnx::GraphProto;
        const std::vector<std::pair<std::function<void(Graph&)>, const char*>> faults{
            {[](Graph& graph) { graph.mutable_node(1)->set_input(0, "b"); }, "\"b\" is read, but nothing defines it"},
            {[](Graph& graph) { graph.mutable_node(0)->set_input(0, "y"); }, "the nodes form a cycle"},
            {[](Graph& graph) { graph.mutable_node(1)->set_output(0, "a"); }, "\"a\" is defined more than once"},
            {[](Graph& graph) { graph.mutable_initializer(0)->set_raw_data("abc"); }, "needs 16 bytes, but it has 3"},
            {[](Graph& graph) { graph.mutable_initializer(0)->set_dims(0, Dim{1} << 60); }, "\"w\""},
        };
        for (const auto& [damage, message] : faults) {
            File file = fileOf(modelOf(layer));
            damage(*file.mutable_graph());
            GS_CONTAINS(errorIn(file), message);
        }
        const QByteArray whole = contentsOf("resources/samples/shapes.onnx");
        GS_CONTAINS(reading(Bytes::from(whole.left(999)), "cut.onnx").error().message,
                    "cut.onnx: the file ends at byte 999, inside its graph");
    }

    void graphsDoNotNestWithoutEnd() {
        File file = fileOf(modelOf(layer));
        ::onnx::GraphProto* graph = file.mutable_graph();
        for (std::size_t depth = 0; depth < 2 * limits::nesting; ++depth)
            graph = graph->add_node()->add_attribute()->mutable_g();
        GS_CONTAINS(errorIn(file), "more than 64 deep");
    }

    void anUnknownAttributeMakesAnOperatorOpaque() {
        File file = fileOf(modelOf(layer));
        ::onnx::AttributeProto& ceiling = *file.mutable_graph()->mutable_node(1)->add_attribute();
        ceiling.set_name("ceiling");
        ceiling.set_type(::onnx::AttributeProto::FLOAT);
        const Model model = orFail(opening(file)).model;
        GS_CONTAINS(runPasses(model, pipelineOf("lower-onnx")).passes[0].misses.at(0).reason, "an attribute");
        QCOMPARE(fileOf(model).graph().node(1).attribute(0).name(), "ceiling");
    }

    void anImageOfAnySizeIsCheckedAtOneThatFits() {
        const Model model = modelOf(R"(graph main(x: f32[1,2,?,?]) -> (y) {
            twice = const f32[4] [1, 1, 2, 2]
            margins = const i64[8] [0, 0, 2, 2, 0, 0, 2, 2]
            small = onnx.MaxPool(x) kernel_shape=[2, 2] strides=[2, 2]
            large = onnx.Resize(small, _, twice)
            y = onnx.Pad(large, margins) mode=reflect
        })");
        const Run run = runPasses(model, pipelineOf("lower-onnx"));
        QVERIFY2(run.verdict.agrees(), toString(run.verdict).c_str());
        QVERIFY(!operatorsOf(run.model).contains("onnx."));
    }

    void aQdqModelBecomesAnIntegerOne() {
        const Model model = modelAt("tests/data/onnx/qdq_cnn.onnx");
        const Run run = runPasses(model, registry().suggestPasses(model));
        QVERIFY(run.verdict.approximates());
        QCOMPARE(operatorsOf(run.model).count("QUANTIZE"), 2);
        QCOMPARE(operatorsOf(run.model).count("TRANSPOSE"), 1);
    }
};
GS_SUITE(OnnxTest, "onnx");

} // namespace gs::test

#include "onnx_test.moc"
