// One rule for each of TensorFlow's operators, named after it.

#include "passes/lower_tf/lowering.h"
#include "passes/rules.h"

#include <algorithm>
#include <deque>

namespace gs::passes {
namespace {

using namespace std::string_view_literals;

struct LoweringRow {
    std::vector<Op> ops;
    Outcome (*propose)(NodeRef, Builder&);
    /// What follows the operator in its example, in which `x` is f32[1,2,2,2].
    std::string_view call;
    /// The constants of the example.
    std::string_view constants;
    /// What it becomes, unless that is just its twin.
    std::string_view becomes;
};

std::vector<LoweringRow> loweringRows() {
    using enum Op;
    using namespace lowering;
    constexpr auto filter = "w = const f32[2,2,2,3] random(1)"sv;
    constexpr auto vector = "v = const f32[2] [0.5, 2]"sv;
    constexpr auto axis = "axis = const i32[] [1]"sv;
    constexpr auto margins = "p = const i32[4,2] [0, 0, 1, 0, 0, 1, 0, 0]"sv;
    constexpr auto ranges = "zeros = const i32[4] [0, 0, 0, 0]\n  ones = const i32[4] [1, 1, 1, 1]"sv;
    constexpr auto blocks = "block = const i32[2] [1, 1]\n  margins = const i32[2,2] [0, 1, 0, 0]"sv;
    constexpr auto condition = "minus = NEG(x)\n  low = LESS(x, minus)"sv;
    constexpr auto sliding = "(x, w) padding=SAME strides=[1, 1, 1, 1]"sv;
    return {
        {{TfIdentity, TfIdentityN, TfStopGradient, TfPlaceholderWithDefault, TfCheckNumerics, TfEnsureShape,
          TfSnapshot},
         alias,
         "(x)",
         {},
         "its input"},
        {{TfConv2D}, convolution, sliding, filter, "CONV_2D, with the filter's last axis first and a bias of zeros"},
        {{TfDepthwiseConv2dNative},
         convolution,
         sliding,
         filter,
         "DEPTHWISE_CONV_2D, with the filter's last two axes as one"},
        {{TfConv2DBackpropInput},
         transposeConv,
         "(shape, w, x) padding=SAME strides=[1, 2, 2, 1]",
         "shape = const i32[4] [1, 4, 4, 3]\n  w = const f32[2,2,3,2] random(1)",
         "TRANSPOSE_CONV, with the filter's third axis first"},
        {{TfAvgPool, TfMaxPool}, pool, "(x) padding=VALID ksize=[1, 2, 2, 1] strides=[1, 1, 1, 1]"},
        {{TfMatMul},
         matMul,
         "(rows, w)",
         "rows = RESHAPE(x) new_shape=[4, 2]\n  w = const f32[2,3] random(1)",
         "FULLY_CONNECTED(a, bᵀ)"},
        {{TfFusedBatchNorm, TfFusedBatchNormV2, TfFusedBatchNormV3},
         batchNorm,
         "(x, v, v, v, v) is_training=false",
         vector,
         "x * s + (offset - mean * s), where s = scale / sqrt(variance + epsilon)"},
        {{TfBiasAdd, TfRealDiv, TfSquaredDifference, TfPow}, floatTwin, "(x, v)", vector},
        {{TfAddN, TfBatchMatMul, TfBatchMatMulV2}, floatTwin, "(x, x)"},
        {{TfEinsum},
         einsum,
         R"((x, w) equation="abcd,ecdf->abef")",
         filter,
         "FULLY_CONNECTED or BATCH_MATMUL, with the axes put in order around it"},
        {{TfSelu}, selu, "(x)", {}, "1.0507 * (relu(x) + 1.6733 * elu(min(x, 0)))"},
        {{TfSoftplus}, softplus, "(x)", {}, "relu(x) + log(1 + exp(-|x|))"},
        {{TfSoftsign}, softsign, "(x)", {}, "x / (1 + |x|)"},
        {{TfReciprocal}, reciprocal, "(x)", {}, "1 / x"},
        {{TfDivNoNan}, divNoNan, "(x, v)", vector, "0 where y is 0, and else x / y"},
        {{TfOnesLike}, onesLike, "(x)", {}, "ZEROS_LIKE(x) + 1"},
        {{TfFloorDiv, TfFloorMod},
         integerTwin,
         "(whole, three)",
         "whole = tf.Cast(x) DstT=INT32\n  three = const i32[] [3]"},
        {{TfEqual, TfNotEqual, TfLess, TfLessEqual, TfGreater, TfGreaterEqual}, numberTwin, "(x, v)", vector},
        {{TfLogicalAnd, TfLogicalOr}, boolTwin, "(low, low)", condition},
        {{TfLogicalNot}, boolTwin, "(low)", condition},
        {{TfAny, TfAll}, boolTwin, "(low, axis)", "minus = NEG(x)\n  low = LESS(x, minus)\n  axis = const i32[] [1]"},
        {{TfSelect, TfSelectV2}, numberTwin, "(low, minus, x)", condition},
        {{TfAdd, TfAddV2, TfSub, TfMul, TfMaximum, TfMinimum}, numberTwin, "(x, v)", vector},
        {{TfAbs, TfSquare, TfSqrt, TfRsqrt, TfExp,       TfLog, TfFloor,   TfCeil, TfRound,   TfSign,      TfSin,
          TfCos, TfLRN,    TfRelu, TfRelu6, TfLeakyRelu, TfElu, TfSigmoid, TfTanh, TfSoftmax, TfLogSoftmax},
         floatTwin,
         "(x)"},
        {{TfNeg, TfZerosLike, TfPack}, numberTwin, "(x)"},
        {{TfMean, TfArgMax, TfArgMin}, floatTwin, "(x, axis)", axis},
        {{TfSum, TfProd, TfMax, TfMin}, numberTwin, "(x, axis)", axis},
        {{TfResizeBilinear, TfResizeNearestNeighbor}, floatTwin, "(x, size)", "size = const i32[2] [4, 3]"},
        {{TfCast}, anyTwin, "(x) DstT=INT32"},
        {{TfShape, TfSqueeze}, anyTwin, "(x)"},
        {{TfFill}, numberTwin, "(shape, half)", "shape = SHAPE(x)\n  half = const f32[] [0.5]"},
        {{TfReshape}, anyTwin, "(x, shape)", "shape = const i64[2] [-1, 4]"},
        {{TfExpandDims}, anyTwin, "(x, axis)", axis},
        {{TfTranspose}, anyTwin, "(x, perm)", "perm = const i32[4] [0, 3, 1, 2]"},
        {{TfPad, TfMirrorPad}, numberTwin, "(x, p)", margins},
        {{TfPadV2},
         numberTwin,
         "(x, p, half)",
         "p = const i32[4,2] [0, 0, 1, 0, 0, 1, 0, 0]\n  half = const f32[] [0.5]"},
        {{TfTile}, numberTwin, "(x, counts)", "counts = const i32[4] [2, 1, 1, 3]"},
        {{TfSlice}, anyTwin, "(x, zeros, ones)", ranges},
        {{TfStridedSlice},
         stridedSlice,
         "(x, zeros, ones, ones) end_mask=4",
         ranges,
         "STRIDED_SLICE without an ellipsis, and an EXPAND_DIMS for each new axis"},
        {{TfGatherV2}, numberTwin, "(x, axis, axis)", axis},
        {{TfConcatV2}, numberTwin, "(x, x, axis)", axis},
        {{TfUnpack}, numberTwin, "(x) num=1"},
        {{TfSplit}, numberTwin, "(axis, x) num_split=1", axis},
        {{TfSplitV}, numberTwin, "(x, sizes, axis) num_split=1", "sizes = const i32[1] [2]\n  axis = const i32[] [1]"},
        {{TfSpaceToBatchND, TfBatchToSpaceND}, numberTwin, "(x, block, margins)", blocks},
        {{TfSpaceToDepth}, floatTwin, "(x) block_size=2"},
        {{TfDepthToSpace}, floatTwin, "(deep) block_size=2", "deep = SPACE_TO_DEPTH(x) block_size=2"},
        {{TfReverseV2}, numberTwin, "(x, axes)", "axes = const i32[1] [-2]"},
        {{TfBroadcastTo}, numberTwin, "(x, shape)", "shape = const i32[4] [3, 2, 2, 2]"},
    };
}

/// "lower-fused-batch-norm-v3"
std::string loweringNameOf(Op op) {
    std::string name = "lower";
    for (char previous = 'a'; const char letter : info(op).name.substr("tf."sv.size())) {
        const bool isCapital = letter >= 'A' && letter <= 'Z';
        name += isCapital && (previous >= 'a' || name.ends_with("2d")) ? "-" : "";
        name += isCapital ? static_cast<char>(letter - 'A' + 'a') : letter;
        previous = letter;
    }
    return name;
}

const Rule padIntoSame{
    .name = "pad-into-same",
    .law = "conv(pad(x), VALID) = conv(x, SAME), where SAME pads just so",
    .roots = {Op::TfConv2D, Op::TfDepthwiseConv2dNative},
    .propose = lowering::absorbPadding,
    .example = R"(graph main(x: f32[1,4,4,2]) -> (y) {
  p = const i32[4,2] [0, 0, 0, 1, 0, 1, 0, 0]
  w = const f32[3,3,2,1] random(1)
  padded = PAD(x, p)
  y = tf.Conv2D(padded, w) padding=VALID strides=[1, 2, 2, 1]
})",
};

const Rule lowerOther{
    .name = "lower-other",
    .law = "any other operator stays, and blocks the export",
    .roots = {Op::TfUnknown, Op::TfErf, Op::TfErfc, Op::TfDecodeWav, Op::TfAudioSpectrogram, Op::TfMfcc,
              Op::TfRandomUniform},
    .propose = lowering::explainOther,
    .handlesState = true,
};

} // namespace

Rules loweringRules() {
    static std::deque<std::string> texts;
    static const std::vector<Rule> rules = [] {
        std::vector<Rule> made{padIntoSame};
        for (const auto& [ops, propose, call, constants, becomes] : loweringRows())
            for (const Op op : ops)
                made.push_back(
                    {texts.emplace_back(loweringNameOf(op)),
                     texts.emplace_back(
                         fmt::format("{} = {}", info(op).name, becomes.empty() ? info(info(op).twin).name : becomes)),
                     {op},
                     propose,
                     texts.emplace_back(fmt::format("graph main(x: f32[1,2,2,2]) -> (y) {{\n  {}{}y = {}{}\n}}",
                                                    constants, constants.empty() ? "" : "\n  ", info(op).name, call))});
        made.push_back(lowerOther);
        return made;
    }();
    Rules pointers(rules.size());
    std::ranges::transform(rules, pointers.begin(), [](const Rule& rule) { return &rule; });
    return pointers;
}

} // namespace gs::passes
