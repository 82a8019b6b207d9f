#include "core/ops/descriptions.h"
#include "core/ops/onnx/dialect.h"
#include "core/ops/onnx/integer_forms.h"

namespace gs::onnx {
namespace {

/// These operators do what one of TFLite's does, although they are not its twins.
constexpr auto nearRelatives = std::to_array<std::pair<Op, Op>>({
    {Op::OnnxConv, Op::Conv2D},
    {Op::OnnxConvTranspose, Op::TransposeConv},
    {Op::OnnxMatMul, Op::BatchMatMul},
    {Op::OnnxMaxPool, Op::MaxPool2D},
    {Op::OnnxAveragePool, Op::AveragePool2D},
    {Op::OnnxInstanceNormalization, Op::InstanceNorm},
    {Op::OnnxRMSNormalization, Op::RmsNorm},
    {Op::OnnxLRN, Op::LocalResponseNormalization},
    {Op::OnnxSoftmax, Op::Softmax},
    {Op::OnnxLogSoftmax, Op::LogSoftmax},
    {Op::OnnxPow, Op::Pow},
    {Op::OnnxMax, Op::Maximum},
    {Op::OnnxMin, Op::Minimum},
    {Op::OnnxSum, Op::AddN},
    {Op::OnnxElu, Op::Elu},
    {Op::OnnxGelu, Op::Gelu},
    {Op::OnnxReduceMean, Op::Mean},
    {Op::OnnxReduceSum, Op::Sum},
    {Op::OnnxReduceProd, Op::ReduceProd},
    {Op::OnnxReduceMax, Op::ReduceMax},
    {Op::OnnxReduceMin, Op::ReduceMin},
    {Op::OnnxArgMax, Op::ArgMax},
    {Op::OnnxArgMin, Op::ArgMin},
    {Op::OnnxConstantOfShape, Op::Fill},
    {Op::OnnxSqueeze, Op::Squeeze},
    {Op::OnnxUnsqueeze, Op::ExpandDims},
    {Op::OnnxTranspose, Op::Transpose},
    {Op::OnnxSplit, Op::SplitV},
    {Op::OnnxSlice, Op::StridedSlice},
    {Op::OnnxExpand, Op::BroadcastTo},
    {Op::OnnxDepthToSpace, Op::DepthToSpace},
    {Op::OnnxSpaceToDepth, Op::SpaceToDepth},
    {Op::OnnxGather, Op::Gather},
    {Op::OnnxGatherND, Op::GatherND},
    {Op::OnnxOneHot, Op::OneHot},
});

constexpr auto onnxDescriptions = std::to_array<Description>({
    {Op::OnnxCall, "Runs a function that the file defines."},
    {Op::OnnxLoop, "Runs a graph again and again, for a number of trips or while a condition holds."},
    {Op::OnnxGemm, "Multiplies two matrices and adds a third, as a dense layer does."},
    {Op::OnnxAttention, "Mixes the values by how well their keys match each query."},
    {Op::OnnxSTFT, "Gives the spectrum of each window of a signal."},
    {Op::OnnxGlobalMaxPool, "Gives the largest number of each channel."},
    {Op::OnnxGlobalAveragePool, "Gives the mean of each channel."},
    {Op::OnnxResize, "Makes a tensor larger or smaller, by picking or mixing neighbours."},
    {Op::OnnxUpsample, "Makes an image larger, by picking or mixing neighbours."},
    {Op::OnnxGridSample, "Reads an image at the points of a grid, which may lie between its pixels."},
    {Op::OnnxLSTM, "Runs an LSTM over a sequence, in one direction or both. It keeps no state."},
    {Op::OnnxGRU, "Runs a GRU over a sequence, in one direction or both. It keeps no state."},
    {Op::OnnxRNN, "Runs a plain RNN over a sequence, in one direction or both. It keeps no state."},
    {Op::OnnxBatchNormalization, "Scales and shifts each channel, by the statistics of the training."},
    {Op::OnnxGroupNormalization, "Gives each group of channels the mean 0 and the variance 1, then scales and shifts."},
    {Op::OnnxLayerNormalization, "Gives the last axes the mean 0 and the variance 1, then scales and shifts."},
    {Op::OnnxLpNormalization, "Divides by the length along an axis."},
    {Op::OnnxMod, "Gives the remainder of a division."},
    {Op::OnnxMean, "Gives the mean of several tensors, element by element."},
    {Op::OnnxReciprocal, "Gives 1 / x for each element."},
    {Op::OnnxTan, "Takes the tangent of each element."},
    {Op::OnnxAtan, "Takes the arc tangent of each element."},
    {Op::OnnxCelu, "Is an Elu whose slope is 1 at zero, however deep it goes."},
    {Op::OnnxSelu, "Is an Elu, scaled so that it keeps mean and variance."},
    {Op::OnnxHardSigmoid, "Is a straight ramp from 0 to 1, in place of a sigmoid."},
    {Op::OnnxSoftplus, "Gives log(1 + exp(x)) for each element, as a smooth Relu."},
    {Op::OnnxSoftsign, "Gives x / (1 + abs(x)) for each element."},
    {Op::OnnxMish, "Gives x * tanh(softplus(x)) for each element."},
    {Op::OnnxSwish, "Gives x * sigmoid(alpha * x) for each element."},
    {Op::OnnxClip, "Keeps each element between two bounds."},
    {Op::OnnxIsNaN, "Tells which elements are NaN."},
    {Op::OnnxIsInf, "Tells which elements are infinite."},
    {Op::OnnxReduceL1, "Adds up the magnitudes along some axes."},
    {Op::OnnxReduceL2, "Gives the Euclidean length along some axes."},
    {Op::OnnxReduceSumSquare, "Adds up the squares along some axes."},
    {Op::OnnxReduceLogSum, "Gives the logarithm of the sum along some axes."},
    {Op::OnnxReduceLogSumExp, "Gives log(sum(exp(x))) along some axes, as a smooth maximum."},
    {Op::OnnxTopK, "Gives the k largest or smallest elements along an axis, and their indices."},
    {Op::OnnxSize, "Counts the elements of a tensor."},
    {Op::OnnxDropout, "Passes a tensor on. Only in training does it drop elements at random."},
    {Op::OnnxFlatten, "Makes a matrix of a tensor, and leaves its elements in their order."},
    {Op::OnnxPad, "Adds margins, of one number or copied from the tensor. A negative margin crops."},
    {Op::OnnxTrilu, "Keeps one triangle of each matrix, and makes the rest zero."},
    {Op::OnnxGatherElements, "Picks one element along an axis for each index."},
    {Op::OnnxScatterND, "Gives a copy of a tensor with some parts written over."},
    {Op::OnnxQuantizeLinear, "Rounds floats to integers, by a scale and a zero point."},
    {Op::OnnxDequantizeLinear, "Turns integers into the floats that they stand for."},
});

} // namespace

std::string_view sentenceOn(Op op) {
    if (floatOperatorOf(op) != op)
        return descriptionOf(floatOperatorOf(op));
    for (const auto& [own, relative] : nearRelatives)
        if (own == op)
            return descriptionOf(relative);
    return sentenceFor(op, onnxDescriptions);
}

} // namespace gs::onnx
