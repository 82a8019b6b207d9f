// One rule for each of ONNX's operators, named after it.
#include "core/ops/onnx/dialect.h"
#include "passes/common/einsum.h"
#include "passes/lower_onnx/lowering.h"
#include "passes/rules.h"

#include <algorithm>

namespace gs::passes {
namespace onnx {
namespace {

using Elements = std::vector<ElementType>;

/// An OperatorRow says how some operators are lowered.
struct OperatorRow {
    std::vector<Op> ops;
    std::variant<ValueRef (*)(Emitter&), Values (*)(Emitter&)> lower;
    /// The data may have these element types, or any if there are none.
    Elements elements;
    /// This is what the operator becomes, unless that is just its twin.
    std::string_view becomes;
    /// This follows the operator in its example, in which `x` is f32[1,4,4,4].
    std::string_view call = "(x)";
    /// These statements come before it there.
    std::string_view preparation;
    Guards guards;
};

const Elements anyType;
const Elements floats{ElementType::Float32};
const Elements bools{ElementType::Bool};
const Elements narrowNumbers{ElementType::Float32, ElementType::Int32};
const Elements numbers{ElementType::Float32, ElementType::Int32, ElementType::Int64};
const Elements numbersAndBools{ElementType::Float32, ElementType::Int32, ElementType::Int64, ElementType::Bool};
const Elements bytesToo{ElementType::Float32, ElementType::Int32, ElementType::Int64, ElementType::Int8,
                        ElementType::UInt8};
const Elements plainTypes{ElementType::Float32, ElementType::Int32, ElementType::Int64,
                          ElementType::Int8,    ElementType::UInt8, ElementType::Bool};

constexpr std::string_view perColumn = "v = const f32[4] [0.5, 2, 1, 3]";
constexpr std::string_view flags = "minus = NEG(x)\n  low = LESS(x, minus)";
constexpr std::string_view oneAxis = "axes = const i64[1] [1]";
constexpr std::string_view filter = "w = const f32[4,4,3,3] random(1)";

std::vector<OperatorRow> layerRows() {
    using enum Op;
    const Guards imageGuards{"its image has {4} axes, which is more than is lowered"};
    const Guards cellGuards{"it has the activation {Softsign} in a place where no cell has it",
                            "its sequences may have different lengths"};
    return {
        {{OnnxConv},
         convolution,
         floats,
         "CONV_2D or DEPTHWISE_CONV_2D between two Transposes, with a Pad unless it pads as SAME does",
         "(x, w) pads=[1, 1, 1, 1]",
         filter,
         imageGuards},
        {{OnnxConvTranspose},
         transposedConvolution,
         floats,
         "TRANSPOSE_CONV between two Transposes; with groups or dilation, a convolution of the spread image",
         "(x, w) strides=[2, 2]",
         filter,
         imageGuards},
        {{OnnxMaxPool, OnnxAveragePool},
         pooling,
         floats,
         "that pool between two Transposes, with a Pad unless it pads as SAME does",
         "(x) kernel_shape=[3, 3] strides=[2, 2] pads=[1, 1, 1, 1]",
         {},
         imageGuards + Guards{"it is dilated, which no pool of TFLite's is"}},
        {{OnnxLRN},
         localResponse,
         floats,
         "LOCAL_RESPONSE_NORMALIZATION between two Transposes",
         "(x) size=3 alpha=0.5",
         {},
         {"TFLite normalizes only images, and only over an odd number of channels"}},
        {{OnnxDepthToSpace, OnnxSpaceToDepth},
         blockRegrouping,
         bytesToo,
         "the same between two Transposes; CRD shuffles the channels first",
         "(x) blocksize=2"},
        {{OnnxResize},
         resizing,
         floats,
         "the resize that takes the same pixels, or else a GATHER or a FULLY_CONNECTED for each axis",
         "(x, _, scales) mode=linear",
         "scales = const f32[4] [1, 1, 2, 1.5]",
         {"its result has a dimension of {0}"}},
        {{OnnxUpsample}, resizing, floats, "what an onnx.Resize becomes", "(x) scales=[1, 1, 2, 2]"},
        {{OnnxGridSample},
         gridSampling,
         floats,
         "a GATHER for each neighbour of a point, and their weighted sum",
         "(x, grid)",
         "grid = RESHAPE(x) new_shape=[1, 4, 8, 2]",
         {"it is lowered only for images of two axes, and not if it is cubic"}},
        {{OnnxSTFT},
         shortTimeSpectrum,
         floats,
         "CONV_2D, with a cosine and a sine for each frequency",
         "(signal, step, _, length)",
         "signal = RESHAPE(x) new_shape=[2, 32, 1]\n  step = const i64[] [4]\n  length = const i64[] [8]",
         {"its window is not a constant"}},
        {{OnnxGemm},
         denseLayer,
         floats,
         "FULLY_CONNECTED",
         "(rows, w, v)",
         "rows = RESHAPE(x) new_shape=[8, 8]\n  w = const f32[8,4] random(1)\n  v = const f32[4] random(2)"},
        {{OnnxMatMul}, matrixProduct, floats, "FULLY_CONNECTED for a constant matrix, and else BATCH_MATMUL", "(x, x)"},
        {{OnnxEinsum},
         contraction,
         floats,
         "FULLY_CONNECTED or BATCH_MATMUL, with the axes put in order around it",
         R"((x, x) equation="abij,abkj->abik")",
         {},
         einsumGuards},
        {{OnnxAttention}, attention, floats, "softmax(q·kᵀ * scale + mask)·v", "(x, x, x) is_causal=true"},
        {{OnnxLSTM},
         recurrence,
         floats,
         "an LSTM_CELL for each timestep and direction",
         "(rows, w, r)",
         "rows = RESHAPE(x) new_shape=[2, 4, 8]\n  w = const f32[1,8,8] random(1)\n  r = const f32[1,8,2] random(2)",
         cellGuards},
        {{OnnxGRU},
         recurrence,
         floats,
         "a GRU_CELL for each timestep and direction",
         "(rows, w, r)",
         "rows = RESHAPE(x) new_shape=[2, 4, 8]\n  w = const f32[1,6,8] random(1)\n  r = const f32[1,6,2] random(2)",
         cellGuards},
        {{OnnxRNN},
         recurrence,
         floats,
         "an RNN_CELL for each timestep and direction",
         "(rows, w, r)",
         "rows = RESHAPE(x) new_shape=[2, 4, 8]\n  w = const f32[1,2,8] random(1)\n  r = const f32[1,2,2] random(2)",
         cellGuards},
    };
}

std::vector<OperatorRow> statisticsRows() {
    using enum Op;
    const Guards reductionGuards{"it reduces an empty axis, for which TFLite gives other numbers"};
    constexpr std::string_view reducing = "that reduction, with what comes before and behind it";
    return {
        {{OnnxBatchNormalization},
         batchNorm,
         floats,
         "x * s + (bias - mean * s), where s = scale / sqrt(variance + epsilon)",
         "(x, v, v, v, v)",
         perColumn},
        {{OnnxInstanceNormalization, OnnxLayerNormalization},
         layerNorm,
         floats,
         "(x - mean) * rsqrt(variance + epsilon) * scale + bias",
         "(x, v, v)",
         perColumn},
        {{OnnxGroupNormalization},
         groupNorm,
         floats,
         "(x - mean) * rsqrt(variance + epsilon) * scale + bias",
         "(x, v, v) num_groups=2",
         perColumn},
        {{OnnxRMSNormalization}, layerNorm, floats, "x * rsqrt(mean(x²) + epsilon) * scale", "(x, v)", perColumn},
        {{OnnxLpNormalization}, lengthNorm, floats, "x / length(x)", "(x)", {}, {"its p is neither 1 nor 2"}},
        {{OnnxSoftmax, OnnxLogSoftmax},
         softmax,
         floats,
         "the same along the last axis, with its own moved there and back",
         "(x) axis=1"},
        {{OnnxGlobalAveragePool, OnnxGlobalMaxPool},
         reduction,
         floats,
         "MEAN or REDUCE_MAX over the image",
         "(x)",
         {},
         reductionGuards},
        {{OnnxReduceMean, OnnxReduceL1, OnnxReduceL2, OnnxReduceSumSquare, OnnxReduceLogSum, OnnxReduceLogSumExp},
         reduction,
         floats,
         reducing,
         "(x, axes)",
         oneAxis,
         reductionGuards},
        {{OnnxReduceSum, OnnxReduceProd}, reduction, numbers, "that reduction", "(x, axes)", oneAxis, reductionGuards},
        {{OnnxReduceMax, OnnxReduceMin},
         reduction,
         numbersAndBools,
         "that reduction",
         "(x, axes)",
         oneAxis,
         reductionGuards},
        {{OnnxArgMax, OnnxArgMin}, bestIndex, narrowNumbers, "ARG_MAX or ARG_MIN", "(x) axis=1"},
        {{OnnxTopK},
         bestElements,
         numbers,
         "TOPK_V2, with its axis moved to the end and back",
         "(x, k) axis=1",
         "k = const i64[1] [2]",
         {"it picks the smallest integers, and TFLite only the largest"}},
        {{OnnxCumSum}, runningSum, numbers, {}, "(x, axes)", oneAxis},
    };
}

std::vector<OperatorRow> elementwiseRows() {
    using enum Op;
    return {
        {{OnnxAdd, OnnxSub, OnnxMul, OnnxLess, OnnxLessOrEqual, OnnxGreater, OnnxGreaterOrEqual},
         becomeTwin,
         numbers,
         {},
         "(x, v)",
         perColumn},
        {{OnnxEqual}, becomeTwin, numbersAndBools, {}, "(x, v)", perColumn},
        {{OnnxDiv},
         becomeTwin,
         narrowNumbers,
         {},
         "(x, v)",
         perColumn,
         {"it divides by zero, which gives infinity in ONNX and the largest float in TFLite"}},
        {{OnnxPRelu}, becomeTwin, floats, {}, "(x, v)", perColumn},
        {{OnnxNeg}, becomeTwin, numbers},
        {{OnnxAbs, OnnxSign}, becomeTwin, narrowNumbers},
        {{OnnxSqrt, OnnxExp, OnnxLog, OnnxSin, OnnxCos, OnnxFloor, OnnxCeil, OnnxRound, OnnxRelu, OnnxLeakyRelu,
          OnnxSigmoid, OnnxTanh, OnnxHardSwish},
         becomeTwin,
         floats},
        {{OnnxAnd, OnnxOr, OnnxXor}, becomeTwin, bools, {}, "(low, low)", flags},
        {{OnnxNot}, becomeTwin, bools, {}, "(low)", flags},
        {{OnnxWhere}, becomeTwin, plainTypes, {}, "(low, minus, x)", flags},
        {{OnnxMax, OnnxMin, OnnxSum},
         foldOperands,
         numbers,
         "a MAXIMUM, a MINIMUM or an ADD for each further operand",
         "(x, v, x)",
         perColumn},
        {{OnnxMean}, foldOperands, floats, "the sum, over the number of operands", "(x, v, x)", perColumn},
        {{OnnxPow}, power, floats, "POW, or x * x or SQRT for those exponents", "(x, two)", "two = const f32[] [2]"},
        {{OnnxMod},
         remainder,
         numbers,
         "FLOOR_MOD, with the dividend's sign under fmod",
         "(x, v) fmod=true",
         perColumn},
        {{OnnxClip}, clip, bytesToo, "a Relu of some kind, or else a MAXIMUM and a MINIMUM", "(x) min=0 max=6"},
        {{OnnxElu, OnnxCelu, OnnxSelu},
         curve,
         floats,
         "ELU, scaled below and above zero",
         "(x) alpha=0.5",
         {},
         {"its alpha is not positive"}},
        {{OnnxHardSigmoid}, curve, floats, "relu6(6 * alpha * x + 6 * beta) / 6"},
        {{OnnxGelu}, curve, floats, "GELU"},
        {{OnnxSoftplus}, curve, floats, "relu(x) + log(u) - (u - 1 - d) / u, where d = exp(-|x|) and u = 1 + d"},
        {{OnnxSoftsign}, curve, floats, "x / (1 + |x|)"},
        {{OnnxMish}, curve, floats, "x * tanh(softplus(x))"},
        {{OnnxSwish}, curve, floats, "x * σ(alpha * x)"},
        {{OnnxReciprocal}, curve, floats, "1 / x"},
        {{OnnxTan}, curve, floats, "sin(x) / cos(x)"},
        {{OnnxAtan}, curve, floats, "ATAN2(x, 1)"},
        {{OnnxErf},
         errorFunction,
         floats,
         "tanh(x * p(x²)), for a polynomial p that is as exact as a float",
         "(x)",
         {},
         {"it may be part of a GELU, whose other operators are not lowered yet"}},
        {{OnnxIsNaN, OnnxIsInf}, test, floats, "a comparison"},
        {{OnnxCast}, convert, anyType, {}, "(x) to=INT32", {}, {"TFLite's Cast does not take {string}"}},
        {{OnnxCastLike}, convert, anyType, {}, "(x, axes)", oneAxis, {"TFLite's Cast does not take {string}"}},
    };
}

std::vector<OperatorRow> movementRows() {
    using enum Op;
    constexpr std::string_view sizes = "sizes = const i64[4] [2, 1, 1, 1]";
    constexpr std::string_view pairs = "pairs = const i64[2,2] [0, 1, 0, -1]";
    return {
        {{OnnxIdentity, OnnxDropout},
         passOn,
         anyType,
         "its input",
         "(x)",
         {},
         {"it may be in training mode, where it drops elements at random. Export the model for inference"}},
        {{OnnxShape, OnnxSize}, measure, anyType, "SHAPE, and what it takes of that"},
        {{OnnxConstantOfShape},
         filling,
         anyType,
         "FILL",
         "(sizes)",
         "sizes = onnx.Shape(x)",
         {"TFLite's Fill does not take {f16}"}},
        {{OnnxRange}, counting, numbers, {}, "(one, count, one)", "one = const i64[] [1]\n  count = onnx.Size(x)"},
        {{OnnxReshape},
         reshaping,
         plainTypes,
         "RESHAPE, with each 0 spelled out",
         "(x, sizes)",
         "sizes = const i64[2] [0, -1]",
         {"its shape is data, in which a 0 would mean something else to TFLite"}},
        {{OnnxFlatten}, reshaping, plainTypes, "RESHAPE"},
        {{OnnxSqueeze}, unitAxes, plainTypes, "RESHAPE"},
        {{OnnxUnsqueeze}, unitAxes, plainTypes, "RESHAPE", "(x, axes)", oneAxis},
        {{OnnxExpand}, expansion, plainTypes, "BROADCAST_TO", "(x, sizes)", sizes},
        {{OnnxTile}, tiling, plainTypes, {}, "(x, sizes)", sizes},
        {{OnnxTranspose}, transposition, plainTypes, "TRANSPOSE", "(x) perm=[0, 2, 3, 1]"},
        {{OnnxConcat}, joining, plainTypes, {}, "(x, x) axis=1"},
        {{OnnxSplit}, splitting, plainTypes, "SPLIT or SPLIT_V", "(x) axis=1"},
        {{OnnxSlice}, slicing, plainTypes, "STRIDED_SLICE", "(x) starts=[1] ends=[-1] axes=[2]"},
        {{OnnxPad},
         padding,
         bytesToo,
         "PAD or MIRROR_PAD, or else a GATHER; a negative margin is a slice",
         "(x) pads=[0, 0, 1, 1, 0, 0, 2, 0] mode=reflect"},
        {{OnnxTrilu}, triangle, numbersAndBools, "a choice between x and 0, by each element's row and column"},
        {{OnnxGather},
         gatherSlices,
         plainTypes,
         "GATHER with no negative index, or a slice for one index",
         "(x, pairs) axis=1",
         pairs},
        {{OnnxGatherElements},
         gatherElements,
         plainTypes,
         "GATHER, with all other axes as its batch",
         "(x, picks) axis=1",
         "picks = const i64[1,2,1,1] [3, -2]"},
        {{OnnxGatherND},
         gatherBlocks,
         plainTypes,
         "GATHER_ND",
         "(x, pairs)",
         pairs,
         {"it has a batch, and indices for more than one axis"}},
        {{OnnxOneHot},
         marking,
         numbers,
         "a choice between its two values, by a comparison with each place",
         "(x, depth, values)",
         "depth = const i64[] [3]\n  values = const f32[2] [0, 1]"},
        {{OnnxScatterND},
         scatterBlocks,
         numbersAndBools,
         "the parts of its input and its updates, joined",
         "(x, pairs, w)",
         "pairs = const i64[2,2] [0, 1, 0, -1]\n  w = const f32[2,4,4] random(1)"},
    };
}

/// The result is "lower-onnx-batch-normalization".
std::string ruleNameFor(Op op) {
    const std::string_view title = info(op).name.substr(info(op).name.rfind('.') + 1);
    const auto isCapital = [&](std::size_t place) {
        return place < title.size() && title[place] >= 'A' && title[place] <= 'Z';
    };
    std::string name = "lower-onnx";
    for (std::size_t place = 0; place < title.size(); ++place) {
        const bool endsAcronym = place > 1 && place + 1 < title.size() && title[place + 1] >= 'a';
        if (isCapital(place) && (place == 0 || !isCapital(place - 1) || endsAcronym))
            name += '-';
        name += static_cast<char>(std::tolower(title[place]));
    }
    return op == Op::OnnxIsNaN ? "lower-onnx-is-nan" : name;
}

Rule ruleFor(Op op, const OperatorRow& row) {
    const Lowering lowering = [lower = row.lower](Emitter& emit) {
        return std::visit([&](auto function) { return Values{function(emit)}; }, lower);
    };
    const char* results = op == Op::OnnxTopK || op == Op::OnnxSplit ? "y, z" : "y";
    return {
        .name = ruleNameFor(op),
        .law = fmt::format("{} = {}", info(op).name, row.becomes.empty() ? info(info(op).twin).name : row.becomes),
        .roots = {op},
        .propose = [lowering, elements = row.elements](
                       NodeRef node, Builder& builder) { return lowerBy(lowering, elements, node, builder); },
        .example = fmt::format("graph main(x: f32[1,4,4,4]) -> ({0}) {{\n  {1}{2}{0} = {3}{4}\n}}", results,
                               row.preparation, row.preparation.empty() ? "" : "\n  ", info(op).name, row.call),
        .guards = row.guards + commonGuards,
    };
}

constexpr const char* noSequences =
    "TFLite has no sequences of tensors. PyTorch's older exporter, with dynamo=False, seldom needs one";

Outcome explainUnknown(NodeRef node, Builder& builder) {
    GS_CHECK(isInLoweredGraph(node, builder.model()));
    const Node& peeked = builder.model()[node.id()];
    const std::string& name = peeked.customCode;
    if (name == "onnx.DynamicQuantizeLinear" || name.ends_with("Integer") || name.ends_with("IntegerToFloat"))
        return miss(node, "it quantizes while the model runs. Lower the float model instead, and quantize that");
    if (name.starts_with("onnx.") && name.find("Sequence") != std::string::npos && name != "onnx.ReverseSequence")
        return miss(node, "{}", noSequences);
    if (name.starts_with("onnx.") && opsetOf(peeked) < oldestOpset)
        return miss(node, "its operator set is older than {}", oldestOpset);
    if (operatorNamed(name))
        return miss(node, "it has an operand, a result or an attribute that Graphstep does not know");
    return miss(Remedy::Cut, node, "Graphstep does not know this operator");
}

} // namespace
} // namespace onnx

Rules onnxLoweringRules() {
    using namespace onnx;
    Rules rules;
    for (const auto rows : {layerRows, statisticsRows, elementwiseRows, movementRows})
        for (const OperatorRow& row : rows())
            for (const Op op : row.ops)
                rules.push_back(ruleFor(op, row));
    rules.push_back({
        .name = "lower-onnx-other",
        .law = "any other operator stays, and blocks the export",
        .roots = {Op::OnnxUnknown},
        .propose = explainUnknown,
        .guards = {graphGuard, "it quantizes while the model runs. Lower the float model instead, and quantize that",
                   noSequences, "its operator set is older than {7}",
                   "it has an operand, a result or an attribute that Graphstep does not know",
                   "Graphstep does not know this operator"},
        .handlesState = true,
    });
    return rules;
}

} // namespace gs::passes
