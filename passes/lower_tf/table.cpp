// One rule for each of TensorFlow's operators, named after it.

#include "passes/common/einsum.h"
#include "passes/common/guards.h"
#include "passes/lower_tf/lowering.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace {

using namespace std::string_view_literals;

struct LoweringRow {
    std::vector<Op> ops;
    Outcome (*propose)(NodeRef, Builder&);
    lowering::Elements elements;
    /// This follows the operator in its example, in which `x` is f32[1,2,2,2].
    std::string_view call;
    /// These are the constants of the example.
    std::string_view constants;
    /// This is what the operator becomes, unless that is just its twin.
    std::string_view becomes;
};

std::vector<LoweringRow> loweringRows() {
    using enum Op;
    using namespace lowering;
    const Elements anyType;
    const Elements floats{ElementType::Float32};
    const Elements integers{ElementType::Int32};
    const Elements bools{ElementType::Bool};
    const Elements numbers{ElementType::Float32, ElementType::Int32, ElementType::Int64};
    const Elements plainTypes{ElementType::Float32, ElementType::Int32, ElementType::Int64,
                              ElementType::UInt8,   ElementType::Int8,  ElementType::Bool};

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
         anyType,
         "(x)",
         {},
         "its input"},
        {{TfConv2D},
         convolution,
         floats,
         sliding,
         filter,
         "CONV_2D, with the filter's last axis first and a bias of zeros"},
        {{TfDepthwiseConv2dNative},
         convolution,
         floats,
         sliding,
         filter,
         "DEPTHWISE_CONV_2D, with the filter's last two axes as one"},
        {{TfConv2DBackpropInput},
         transposeConv,
         floats,
         "(shape, w, x) padding=SAME strides=[1, 2, 2, 1]",
         "shape = const i32[4] [1, 4, 4, 3]\n  w = const f32[2,2,3,2] random(1)",
         "TRANSPOSE_CONV, with the filter's third axis first"},
        {{TfAvgPool, TfMaxPool}, pool, floats, "(x) padding=VALID ksize=[1, 2, 2, 1] strides=[1, 1, 1, 1]"},
        {{TfMatMul},
         matMul,
         floats,
         "(rows, w)",
         "rows = RESHAPE(x) new_shape=[4, 2]\n  w = const f32[2,3] random(1)",
         "FULLY_CONNECTED(a, bᵀ)"},
        {{TfFusedBatchNorm, TfFusedBatchNormV2, TfFusedBatchNormV3},
         batchNorm,
         floats,
         "(x, v, v, v, v) is_training=false",
         vector,
         "x * s + (offset - mean * s), where s = scale / sqrt(variance + epsilon)"},
        {{TfBiasAdd, TfRealDiv, TfSquaredDifference, TfPow}, becomeTwin, floats, "(x, v)", vector},
        {{TfAddN, TfBatchMatMul, TfBatchMatMulV2}, becomeTwin, floats, "(x, x)"},
        {{TfEinsum},
         einsum,
         floats,
         R"((x, w) equation="abcd,ecdf->abef")",
         filter,
         "FULLY_CONNECTED or BATCH_MATMUL, with the axes put in order around it"},
        {{TfSelu}, selu, floats, "(x)", {}, "1.0507 * (relu(x) + 1.6733 * elu(min(x, 0)))"},
        {{TfSoftplus},
         softplus,
         floats,
         "(x)",
         {},
         "relu(x) + log(u) - (u - 1 - d) / u, where d = exp(-|x|) and u = 1 + d"},
        {{TfSoftsign}, softsign, floats, "(x)", {}, "x / (1 + |x|)"},
        {{TfReciprocal}, reciprocal, floats, "(x)", {}, "1 / x"},
        {{TfDivNoNan}, divNoNan, floats, "(x, v)", vector, "0 where y is 0, and else x / y"},
        {{TfOnesLike}, onesLike, {ElementType::Float32, ElementType::Int32}, "(x)", {}, "ZEROS_LIKE(x) + 1"},
        {{TfFloorDiv, TfFloorMod},
         becomeTwin,
         integers,
         "(whole, three)",
         "whole = tf.Cast(x) DstT=INT32\n  three = const i32[] [3]"},
        {{TfEqual, TfNotEqual, TfLess, TfLessEqual, TfGreater, TfGreaterEqual}, becomeTwin, numbers, "(x, v)", vector},
        {{TfLogicalAnd, TfLogicalOr}, becomeTwin, bools, "(low, low)", condition},
        {{TfLogicalNot}, becomeTwin, bools, "(low)", condition},
        {{TfAny, TfAll},
         becomeTwin,
         bools,
         "(low, axis)",
         "minus = NEG(x)\n  low = LESS(x, minus)\n  axis = const i32[] [1]"},
        {{TfSelect, TfSelectV2}, becomeTwin, numbers, "(low, minus, x)", condition},
        {{TfAdd, TfAddV2, TfSub, TfMul, TfMaximum, TfMinimum}, becomeTwin, numbers, "(x, v)", vector},
        {{TfAbs, TfSquare, TfSqrt, TfRsqrt, TfExp,       TfLog, TfFloor,   TfCeil, TfRound,   TfSign,      TfSin,
          TfCos, TfLRN,    TfRelu, TfRelu6, TfLeakyRelu, TfElu, TfSigmoid, TfTanh, TfSoftmax, TfLogSoftmax},
         becomeTwin,
         floats,
         "(x)"},
        {{TfNeg, TfZerosLike, TfPack}, becomeTwin, numbers, "(x)"},
        {{TfMean, TfArgMax, TfArgMin}, becomeTwin, floats, "(x, axis)", axis},
        {{TfSum, TfProd, TfMax, TfMin}, becomeTwin, numbers, "(x, axis)", axis},
        {{TfResizeBilinear, TfResizeNearestNeighbor}, becomeTwin, floats, "(x, size)", "size = const i32[2] [4, 3]"},
        {{TfCast}, becomeTwin, plainTypes, "(x) DstT=INT32"},
        {{TfShape, TfSqueeze}, becomeTwin, plainTypes, "(x)"},
        {{TfFill}, becomeTwin, numbers, "(shape, half)", "shape = SHAPE(x)\n  half = const f32[] [0.5]"},
        {{TfReshape}, becomeTwin, plainTypes, "(x, shape)", "shape = const i64[2] [-1, 4]"},
        {{TfExpandDims}, becomeTwin, plainTypes, "(x, axis)", axis},
        {{TfTranspose}, becomeTwin, plainTypes, "(x, perm)", "perm = const i32[4] [0, 3, 1, 2]"},
        {{TfPad, TfMirrorPad}, becomeTwin, numbers, "(x, p)", margins},
        {{TfPadV2},
         becomeTwin,
         numbers,
         "(x, p, half)",
         "p = const i32[4,2] [0, 0, 1, 0, 0, 1, 0, 0]\n  half = const f32[] [0.5]"},
        {{TfTile}, becomeTwin, numbers, "(x, counts)", "counts = const i32[4] [2, 1, 1, 3]"},
        {{TfSlice}, becomeTwin, plainTypes, "(x, zeros, ones)", ranges},
        {{TfStridedSlice},
         stridedSlice,
         {ElementType::Float32, ElementType::Int32, ElementType::Int64, ElementType::UInt8, ElementType::Bool},
         "(x, zeros, ones, ones) end_mask=4",
         ranges,
         "STRIDED_SLICE without an ellipsis, and an EXPAND_DIMS for each new axis"},
        {{TfGatherV2}, becomeTwin, numbers, "(x, axis, axis)", axis},
        {{TfConcatV2}, becomeTwin, numbers, "(x, x, axis)", axis},
        {{TfUnpack}, becomeTwin, numbers, "(x) num=1"},
        {{TfSplit}, becomeTwin, numbers, "(axis, x) num_split=1", axis},
        {{TfSplitV},
         becomeTwin,
         numbers,
         "(x, sizes, axis) num_split=1",
         "sizes = const i32[1] [2]\n  axis = const i32[] [1]"},
        {{TfSpaceToBatchND, TfBatchToSpaceND}, becomeTwin, numbers, "(x, block, margins)", blocks},
        {{TfSpaceToDepth}, becomeTwin, floats, "(x) block_size=2"},
        {{TfDepthToSpace}, becomeTwin, floats, "(deep) block_size=2", "deep = SPACE_TO_DEPTH(x) block_size=2"},
        {{TfReverseV2}, becomeTwin, numbers, "(x, axes)", "axes = const i32[1] [-2]"},
        {{TfBroadcastTo}, becomeTwin, numbers, "(x, shape)", "shape = const i32[4] [3, 2, 2, 2]"},
    };
}

/// These are the guards that an operator has beyond those of all.
Guards ownGuardsOf(Op op) {
    using enum Op;
    constexpr const char* filterType = "its filter is {f32[?,3,2,2]}, and TFLite needs floats of a fixed shape";
    switch (op) {
    case TfConv2D:
    case TfDepthwiseConv2dNative: return {filterType};
    case TfConv2DBackpropInput:
        return {filterType, "it is dilated or padded explicitly, which TRANSPOSE_CONV cannot be"};
    case TfMatMul: return {"its operands differ in type"};
    case TfFusedBatchNorm:
    case TfFusedBatchNormV2:
    case TfFusedBatchNormV3:
        return {"it is in training mode, where it uses each batch's own mean. Freeze the model for inference",
                "its statistics are read, which only training gives"};
    case TfEinsum: return einsumGuards;
    case TfRealDiv: return {"it divides by zero, which gives infinity in TensorFlow and the largest float in TFLite"};
    case TfConcatV2:
    case TfGatherV2: return {"its axis is not a constant"};
    case TfReverseV2: return {"it does not reverse one constant axis, which is all that every runtime takes"};
    case TfArgMax:
    case TfArgMin: return {"it gives {i16}, and TFLite only i32 or i64"};
    case TfReshape: return {"its shape is not a vector"};
    case TfSplit:
    case TfUnpack: return {"it works on i64, which TFLite's kernel does not take"};
    case TfStridedSlice:
        return {"it takes no element at all, which XNNPACK gets wrong",
                "it has an ellipsis or a new axis, and bounds that are computed while the model runs"};
    default: return {};
    }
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

Rule loweringRuleFor(Op op, const LoweringRow& row) {
    const std::string_view becomes = row.becomes.empty() ? info(info(op).twin).name : row.becomes;
    return {
        .name = loweringNameOf(op),
        .law = fmt::format("{} = {}", info(op).name, becomes),
        .roots = {op},
        .propose = [lower = row.propose, elements = row.elements](NodeRef node, Builder& builder) -> Outcome {
            GS_CHECK(lowering::fitsTfLite(node, elements));
            return lower(node, builder);
        },
        .example = fmt::format("graph main(x: f32[1,2,2,2]) -> (y) {{\n  {}{}y = {}{}\n}}", row.constants,
                               row.constants.empty() ? "" : "\n  ", info(op).name, row.call),
        .guards = lowering::fitGuardsOf(op, row.elements) + ownGuardsOf(op),
    };
}

const Rule lowerOther{
    .name = "lower-other",
    .law = "any other operator stays, and blocks the export",
    .roots = {Op::TfUnknown, Op::TfErf, Op::TfErfc, Op::TfDecodeWav, Op::TfAudioSpectrogram, Op::TfMfcc,
              Op::TfRandomUniform},
    .propose = lowering::explainOther,
    .guards =
        {
            "it draws random numbers, as a dropout does in training",
            "TFLite has it only as part of a GELU",
            "TFLite has no builtin operator for it",
            "it calls a function of the file's library, which Graphstep does not read",
            "it has an attribute, or a value of one, that Graphstep does not know",
            "Graphstep does not know this operator",
        },
    .handlesState = true,
};

} // namespace

Rules loweringRules() {
    Rules rules;
    for (const LoweringRow& row : loweringRows())
        for (const Op op : row.ops)
            rules.push_back(loweringRuleFor(op, row));
    rules.push_back(lowerOther);
    return rules;
}

} // namespace gs::passes
