#include "core/base/short_names.h"
#include "core/edit/custom_options.h"
#include "core/formats/npy.h"
#include "tests/support/driver.h"
#include "tests/support/shell.h"
#include "tests/support/suite.h"
#include "views/canvas/legend_view.h"
#include "views/panels/series_plot.h"
#include "views/panels/text_diff.h"
#include "views/panels/word_diff.h"

#include <QTableView>

#include <flatbuffers/flexbuffers.h>

namespace gs::test {

/// These tests read the numbers that the window puts on the graph and beside it.
class FiguresTest : public QObject {
    Q_OBJECT

    static constexpr const char* layers = R"(graph main(x: f32[1,8,8,2]) -> (y) {
        w = const f32[4,3,3,2] random(1)
        b = const f32[4] [1, 0.5, 0, -2]
        order = const i32[4] [0, 3, 1, 2]
        conv = CONV_2D(x, w, b) stride_h=2 stride_w=2
        turned = TRANSPOSE(conv, order)
        y: i32[1,4,4,4] = CAST(turned)
    })";
    std::optional<Driver> _ui;

    const views::Diagram& diagram() { return _ui->diagramModel().diagram(); }

    QString figureOn(std::string_view node) {
        return diagram().shadeOf(views::BoxId(&_ui->box(node) - diagram().boxes.data()), {})->figure;
    }

    QStringList rowsOn(std::string_view node, Side side = Side::After) {
        QStringList rows;
        for (const views::Card::Row& row : diagram().cards[_ui->box(node, side).cardOn(side)].rows)
            rows.append(row.label + ' ' + row.value);
        return rows;
    }

    void clickEdgeBelow(std::string_view node) {
        const QRectF card = _ui->box(node).frame;
        const QPointF onEdge(card.center().x(), card.bottom() + 20);
        QTest::mouseClick(&_ui->canvas(), Qt::LeftButton, {}, _ui->canvas().transform().map(onEdge).toPoint());
        _ui->settle();
    }

    static Model modelWithOptions(const std::vector<std::uint8_t>& bytes) {

        Model model = modelAt("tests/data/converted/lstm_dynamic_batch_flex.tflite");
        model.apply(
            orFail(edit::setAttribute(model, customNodeOf(model), edit::customOptions, Bytes::from(bytes))).patch);
        return model;
    }

    static NodeId customNodeOf(const Model& model) {
        return *std::ranges::find(model.nodesOf(model.mainGraph()), Op::Custom,
                                  [&](NodeId id) { return model[id].op; });
    }

private Q_SLOTS:
    void init() { _ui.emplace(); }
    void cleanup() { _ui.reset(); }

    void cardsTellValuesFromShapes() {
        _ui->openText(layers);
        QCOMPARE(rowsOn("conv"), (QStringList{"filter ⟨4×3×3×2⟩", "bias [1, 0.5, 0, -2]", "stride 2×2"}));
        QCOMPARE(rowsOn("turned"), QStringList{"perm [0, 3, 1, 2]"});
        QCOMPARE(diagram().labels[diagram().links.back().label].text, "i32 1×4×4×4");
        _ui->clickNode("turned");
        GS_CONTAINS(_ui->inspected(), "Puts the axes in another order");
        GS_CONTAINS(_ui->inspected(), "Operator #1 · version 1");
    }

    void anEditedAttributeShowsOnBothCards() {
        _ui->openText(layers);
        _ui->clickNode("conv");
        _ui->clickLink("SAME");
        _ui->answer("VALID");
        QVERIFY(rowsOn("conv", Side::Before).contains("padding same"));
        QVERIFY(rowsOn("conv", Side::After).contains("~ padding valid"));
    }

    /// The convolution has 4·4·4 results of 3·3·2 products, 76 weights, and 128 + 64 floats live.
    void eachColouringPutsItsFigureOnTheCards_data() {
        QTest::addColumn<QString>("colouring");
        QTest::addColumn<QString>("figure");
        QTest::addColumn<QString>("legend");
        QTest::newRow("type") << "Element type"
                              << "f32"
                              << "f32 i32";
        QTest::newRow("work") << "Multiply-adds"
                              << "1.2 k"
                              << "from 576";
        QTest::newRow("weights") << "Weights"
                                 << "304 B"
                                 << "from 152 B";
        QTest::newRow("memory") << "Memory"
                                << "768 B"
                                << "from 512 B";
    }

    void eachColouringPutsItsFigureOnTheCards() {
        const QFETCH(QString, colouring);
        const QFETCH(QString, figure);
        const QFETCH(QString, legend);
        _ui->openText(layers);
        _ui->choose({"View", "Colour by", colouring});
        QCOMPARE(figureOn("conv"), figure);
        GS_CONTAINS(_ui->find<views::LegendView>().accessibleDescription(), legend);
    }

    /// A tenth more is 20 dB.
    void noiseIsMeasuredAgainstTheOriginal() {
        _ui->openText("graph main(x: f32[64]) -> (y) { k = const f32[] [2]\n a = ABS(x)\n y = MUL(a, k) }");
        _ui->choose({"View", "Colour by", "Noise"});
        GS_CONTAINS(_ui->find<views::LegendView>().accessibleDescription(), "make a step first");
        const Model& model = _ui->document().model();
        QVERIFY(_ui->editing().make(
            edit::setValues(model, model.findValue("k"), {ElementType::Float32, Shape{}}, Bytes::from(Floats{2.2F}))));
        _ui->settle();
        QCOMPARE(figureOn("a"), "exact");
        QCOMPARE(figureOn("y"), "20.0 dB");
        GS_CONTAINS(_ui->find<views::TextDiff>().toPlainText(), "# moved by up to 0.2, 10% of the largest");
        _ui->clickNode("y");
        GS_CONTAINS(_ui->inspected(), "[2.2]\nBefore this change\n[2]");
    }

    /// The input stays live throughout.
    void theMemoryPlotLeadsToThePeak() {
        _ui->openText(layers);
        _ui->clickTab("Memory");
        auto& plot = _ui->find<views::SeriesPlot>();
        std::vector<double> bytes;
        for (const views::Series::Point& point : plot.series().points)
            bytes.push_back(point.figure);
        QCOMPARE(bytes, (std::vector<double>{768, 1024, 1024}));
        QTest::mouseClick(&plot, Qt::LeftButton, {}, plot.placeOf(*plot.series().notable).toPoint());
        _ui->settle();
        QVERIFY(_ui->inspected().startsWith("Transpose"));
    }

    /// The channels are 0.5, 0.5, 1 and 100 everywhere, and the scale reaches 12.7.
    void anEdgeShowsItsValuesOnTheData() {
        _ui->openText(
            "graph main(x: f32[1,2,2,4]) -> (y) { q: i8[1,2,2,4] quant(scale=0.1, zero_point=0) = QUANTIZE(x)\n"
            "y: f32[1,2,2,4] = DEQUANTIZE(q) }");
        Floats samples;
        for (int pixel = 0; pixel < 3 * 4; ++pixel)
            samples.insert(samples.end(), {0.5, 0.5, 1, 100});
        writeFile(_ui->scratchFile("x.npy"),
                  joinPieces(orFail(npy::write({{ElementType::Float32, Shape{3, 1, 2, 2, 4}}, Bytes::from(samples)}))));
        _ui->drop(_ui->scratchFile("x.npy"));
        clickEdgeBelow("q");
        for (const char* fact : {"VALUES, ON 3 SAMPLES", "3 of 256", "25%", "1 of 4 channels is up to 25 times as wide",
                                 "channels 0 to 3 of 4"})
            GS_CONTAINS(_ui->inspected(), fact);
    }

    void scalesByChannelHaveATable() {
        _ui->openText("graph main(x: f32[1,2]) -> (y) { w = const i8[3,2] quant(scale=[0.5, 0.25, 2], zero_point=[0, "
                      "0, 0], axis=0) [1, 2, 3, 4, 5, 6]\n"
                      "y = FULLY_CONNECTED(x, w) }");
        _ui->clickNode("y");
        _ui->clickLink("i8 3×2");
        _ui->clickLink("All 3 scales");
        QAbstractItemModel& table = *_ui->find<QTableView>().model();
        QCOMPARE(table.index(1, 0).data().toString(), "0.25");
        QVERIFY(table.setData(table.index(1, 0), "4"));
        _ui->clickButton("Apply");
        const Model& model = _ui->document().model();
        QCOMPARE(model[model.findValue("w")].quantization.scale, (Floats{0.5, 4, 2}));
    }

    void aCustomOptionIsEditedByItsName() {
        flexbuffers::Builder builder;
        builder.Map([&] {
            builder.Int("max_detections", 10);
            builder.Float("nms_iou_threshold", 0.5F);
            builder.TypedVector("sizes", [&] { builder.Int(300); });
        });
        builder.Finish();
        writeFile(_ui->scratchFile("detector.tflite"), bytesOf(modelWithOptions(builder.GetBuffer()), Format::TFLite));
        _ui->open(_ui->scratchFile("detector.tflite"));
        const NodeId detector = customNodeOf(_ui->document().model());
        _ui->document().selectionModel().reveal({detector});
        _ui->settle();
        _ui->clickLink("0.5");
        _ui->answer("0.25");
        const Bytes& stored = *_ui->document().model()[detector].details.get<Bytes>(edit::customOptions);
        const flexbuffers::Map options = flexbuffers::GetRoot(stored.data(), stored.size()).AsMap();
        QCOMPARE(options["nms_iou_threshold"].AsFloat(), 0.25F);
        QCOMPARE(options["max_detections"].AsInt32(), 10);
        QCOMPARE(options["sizes"].AsTypedVector()[0].AsInt32(), 300);
        QVERIFY(!edit::setCustomOption(_ui->document().model(), detector, "max_detections", "1.5"));
    }

    void damagedCustomOptionsAreOnlyBytes() {
        flexbuffers::Builder builder;
        builder.Map([&] { builder.String("label", "cat"); });
        builder.Finish();
        const std::vector<std::uint8_t> sound = builder.GetBuffer();
        std::size_t named = 0;
        for (std::size_t place = 0; place < sound.size(); ++place) {
            for (int byte = 0; byte < 256; ++byte) {
                std::vector<std::uint8_t> damaged = sound;
                damaged[place] = static_cast<std::uint8_t>(byte);
                named += edit::customOptionsOf(
                             {.op = Op::Custom, .details = {{std::string(edit::customOptions), Bytes::from(damaged)}}})
                             .size();
            }
        }
        QVERIFY(named >= sound.size() && named < 256 * sound.size());
    }

    void theTextDiffMarksTheWordsThatDiffer() {
        QStringList marked;
        for (const views::Phrase& phrase :
             views::markDifferences("y = CONV_2D(x, w2, b) padding=VALID", "y = CONV_2D(x, w, b) padding=SAME"))
            if (phrase.differs)
                marked.append(phrase.text);
        QCOMPARE(marked, (QStringList{"w2", "VALID"}));
    }

    void aShortNameKeepsThePartThatDiffers() {
        ShortNames names;
        for (int block = 0; block < 9; ++block)
            names.learn(fmt::format("model/backbone/block_{}/batch_normalization/FusedBatchNormV3", block));
        QCOMPARE(names.shorten("model/backbone/block_7/batch_normalization/FusedBatchNormV3;model/Conv2D", 14),
                 "…/block_7/…");
        QCOMPARE(names.shorten("conv", 14), "conv");
    }

    void aPictureHasAColouringAndAGraph() {
        Shell shell;
        writeFile(shell.at("layers.gsir"), layers);
        QCOMPARE(shell.graphstep("layers.gsir --render out.svg --colour-by Weights").status, 0);
        GS_CONTAINS(QString(contentsOf(shell.at("out.svg"))), ">304 B<");
        GS_CONTAINS(QString(contentsOf(shell.at("out.svg"))), ">from 152 B<");
        GS_CONTAINS(shell.graphstep("layers.gsir --render out.svg --colour-by noise").err, "--apply-passes or --diff");
        GS_CONTAINS(shell.graphstep("layers.gsir --render out.svg --colour-by size").err, "family, type");
        const QString twins =
            projectPath("tests/data/twins/float.tflite") + " --diff " + projectPath("tests/data/twins/int8.tflite");
        shell.graphstep(twins + " --render twins.svg --colour-by noise");
        GS_CONTAINS(QString(contentsOf(shell.at("twins.svg"))), "dB, the most<");

        const QString loop = projectPath("tests/data/converted/lstm_keras3.tflite");
        QCOMPARE(shell.graphstep(loop + " --render body.dot --graph 2").status, 0);
        GS_CONTAINS(QString(contentsOf(shell.at("body.dot"))), "Logistic");
        QVERIFY(!contentsOf(shell.at("body.dot")).contains("While"));
        GS_CONTAINS(shell.graphstep(loop + " --render body.dot --graph nowhere").err, "0 \"main\"");
    }
};
GS_SUITE(FiguresTest, "figures");

} // namespace gs::test

#include "figures_test.moc"
