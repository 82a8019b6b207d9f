#include "core/debugger/comparison.h"
#include "core/rewrite/builder.h"
#include "tests/support/models.h"
#include "tests/support/suite.h"

#include <cmath>

namespace gs::test {
namespace {

/// SAME pads a stride of 2 at the end alone, so a Pad on both sides is another thing.
Outcome foldAnyPad(NodeRef conv, Builder& builder) {
    const NodeRef pad = conv[conv2d::input].producer();
    if (!pad.is(Op::Pad))
        return unrelated(conv, "it has no Pad");
    return builder.replace(conv, Draft(conv).set(conv2d::input, pad[unary::input]).set(attr::padding, Padding::Same));
}

template <void (*spoil)(Quantization&)>
Outcome spoilOperand(NodeRef node, Builder& builder) {
    Value constant = *node[binary::rhs];
    if (constant.name == "spoiled")
        return unrelated(node, "it is spoiled already");
    spoil(constant.quantization);
    return builder.replace(node, Draft(node).set(binary::rhs, builder.constant("spoiled", constant)));
}

void dropZeroPoint(Quantization& quantization) {
    quantization.zeroPoint = {0};
}

void nudgeScale(Quantization& quantization) {
    quantization.scale[0] *= 1.02F;
}

void swapScales(Quantization& quantization) {
    std::swap(quantization.scale[0], quantization.scale[1]);
}

} // namespace

class PrecisionTest : public QObject {
    Q_OBJECT

    static Model integerModel(int size, int stride) {
        return modelOf(fmt::format(R"(graph main(x: i8[1,{0},{0},1] quant(scale=0.05, zero_point=-3)) -> (y) {{
              borders = const i32[4,2] [0,0, 1,1, 1,1, 0,0]
              w = const i8[2,3,3,1] quant(scale=[0.002, 0.003], zero_point=[0, 0], axis=0) random(1)
              b = const i32[2] quant(scale=[0.0001, 0.00015], zero_point=[0, 0]) [5, -70]
              k = const i8[2] quant(scale=0.04, zero_point=3) [100, -90]
              p: i8[1,{1},{1},1] quant(scale=0.05, zero_point=-3) = PAD(x, borders)
              c: i8[1,{3},{3},2] quant(scale=0.04, zero_point=1) = CONV_2D(p, w, b) padding=VALID stride_h={2} stride_w={2}
              y: i8[1,{3},{3},2] quant(scale=0.08, zero_point=7) = ADD(c, k)
            }})",
                                   size, size + 2, stride, size / stride));
    }

    static Verdict verdictOn(const Rule& rule, const Model& model) {
        const Pass pass{"planted", "", {&rule}};
        return runPasses(model, {&pass}).steps.at(0).verdict;
    }

    /// The data is a ramp from -1 to 1, in which the last of four channels is `widening` times as wide.
    static Verdict measureMul(double resultScale, float widening = 1) {
        const Model first = modelOf(fmt::format(
            "graph main(x: f32[1000,4]) -> (y) {{\n k = const f32[4] [1, 1, 1, {}]\n y = MUL(x, k) }}", widening));
        const Model second = modelOf(fmt::format(R"(graph main(x: f32[1000,4]) -> (y) {{
              k = const f32[4] [1, 1, 1, {}]
              m = MUL(x, k)
              q: i8[1000,4] quant(scale={}, zero_point=0) = QUANTIZE(m)
              y: f32[1000,4] = DEQUANTIZE(q)
            }})",
                                                 widening, resultScale));
        Floats ramp(4000);
        for (std::size_t index = 0; index < ramp.size(); ++index)
            ramp[index] = static_cast<float>(index) / 2000 - 1;
        const Tensor data{{ElementType::Float32, Shape{1000, 4}}, Bytes::from(std::move(ramp))};
        return Comparer(first, second).compareResults({.feed = {{first[first.mainGraph()].inputs[0], data}}});
    }

    static QStringList linesOf(const Model& first, const Model& second) {
        QStringList lines;
        for (const diff::Distinction& one : Comparer(first, second).findDistinctions())
            if (one.kind != diff::Distinction::Kind::Note && one.kind != diff::Distinction::Kind::Interface)
                lines.append(toQt(fmt::format("{} {} {}", toString(one.kind), one.subject, one.detail)).trimmed());
        return lines;
    }

    static Model halvedChain(std::string_view firstWeight) {
        std::string body;
        for (int index = 0; index < 6; ++index)
            body +=
                fmt::format("h{0} = const f16[1] [{2}]\n w{0}: f32[1] = DEQUANTIZE(h{0})\n t{1} = MUL(t{0}, w{0})\n",
                            index, index + 1, index == 0 ? firstWeight : "1.1");
        return modelOf("graph main(t0: f32[4]) -> (t6) {\n" + body + '}');
    }

    static Model floatChain() {
        std::string body;
        for (int index = 0; index < 6; ++index)
            body += fmt::format("w{0} = const f32[1] [1.1]\n t{1} = MUL(t{0}, w{0})\n", index, index + 1);
        return modelOf("graph main(t0: f32[4]) -> (t6) {\n" + body + '}');
    }

private Q_SLOTS:
    void aPadFoldedAtStrideTwoDiffers() {
        const Rule rule{"fold-any-pad", "", {Op::Conv2D}, foldAnyPad};
        QCOMPARE(toString(verdictOn(rule, integerModel(6, 1))), "agrees exactly");
        QVERIFY(verdictOn(rule, integerModel(6, 2)).fails());
    }

    void aWrongScaleOrZeroPointDiffers() {
        QVERIFY(verdictOn({"drop-zero-point", "", {Op::Add}, spoilOperand<dropZeroPoint>}, integerModel(6, 1)).fails());
        QVERIFY(verdictOn({"swap-scales", "", {Op::Conv2D}, spoilOperand<swapScales>}, integerModel(6, 1)).fails());
    }

    void oneStepOffDiffers() {
        QVERIFY(verdictOn({"nudge-scale", "", {Op::Add}, spoilOperand<nudgeScale>}, integerModel(6, 1)).fails());
    }

    /// Rounding adds noise of step²/12 to a ramp whose power is 1/3.
    void theRatioOfRoundingIsThatOfTheory() {
        const Verdict verdict = measureMul(1.0 / 127);
        QVERIFY2(verdict.approximates(), toString(verdict).c_str());
        QVERIFY(std::abs(*verdict.snr - 10 * std::log10(4.0 * 127 * 127)) < 0.1);
    }

    void theCauseIsNamed() {
        const auto causeOf = [](const Verdict& verdict) { return verdict.measurements->worstTensors(1).at(0)->cause; };
        GS_CONTAINS(causeOf(measureMul(0.5 / 127.5)), "clipping: 50% of the values");
        GS_CONTAINS(causeOf(measureMul(0.5)), "few levels in use");
        GS_CONTAINS(causeOf(measureMul(1, 30)), "unequal channels: the widest of its result is 30 times");
    }

    void manyChangesOfPrecisionAreSummedUp() {
        QCOMPARE(linesOf(floatChain(), halvedChain("1.1")),
                 (QStringList{"added 6 Dequantize operators", "changed 6 tensors are f16, were f32"}));
        QVERIFY(Comparer(floatChain(), halvedChain("1.1")).compareResults({}).approximates());
    }

    void aWrongWeightDoesNotHideAmongRoundedOnes() {
        GS_CONTAINS(linesOf(floatChain(), halvedChain("-1.1")).join('\n'),
                    "differs beyond rounding in 1 of 1 elements");
        QVERIFY(Comparer(floatChain(), halvedChain("-1.1")).compareResults({}).fails());
    }

    void portsAreBridgedByTheirScales() {
        const auto relu = [](const char* type, int zeroPoint) {
            return modelOf(fmt::format("graph main(x: {0}[9] quant(scale=0.5, zero_point={1})) -> (y) {{ y: {0}[9] "
                                       "quant(scale=0.5, zero_point={1}) = RELU(x) }}",
                                       type, zeroPoint));
        };
        QCOMPARE(toString(Comparer(relu("u8", 130), relu("i8", 2)).compareResults({})), "agrees exactly");
        QVERIFY(!Comparer(relu("u8", 130), relu("i8", 60)).compareResults({}).holds());
    }

    void whatComesBeforeACustomOperatorIsChecked() {
        const auto detector = [](const char* activation) {
            return modelOf(fmt::format(
                "graph main(x: f32[4]) -> (y) {{\n a = {}(x)\n y: f32[4] = CUSTOM \"Decode\"(a) }}", activation));
        };
        QVERIFY(Comparer(detector("RELU"), detector("RELU6")).compareResults({}).fails());
        const Verdict same = Comparer(detector("RELU"), detector("RELU")).compareResults({});
        QVERIFY(!same.isChecked());
        GS_CONTAINS(same.reason, "What comes before it");
    }
};
GS_SUITE(PrecisionTest, "precision");

} // namespace gs::test

#include "precision_test.moc"
