#include "core/ops/tensorflow/dialect.h"

#include "core/base/words.h"
#include "core/ops/descriptions.h"
#include "core/ops/tensorflow/attributes.h"

#include <algorithm>

namespace gs::tf {
namespace {

constexpr auto ownDescriptions = std::to_array<Description>({
    {Op::TfMatMul, "Multiplies two matrices."},
    {Op::TfBiasAdd, "Adds a bias to each channel."},
    {Op::TfFusedBatchNorm, "Scales and shifts each channel, by the statistics of the training."},
    {Op::TfDivNoNan, "Divides, and gives 0 where the divisor is 0."},
    {Op::TfReciprocal, "Gives 1 / x for each element."},
    {Op::TfFakeQuantWithMinMaxVars, "Rounds floats as quantizing to a learnt range would, and leaves them floats."},
    {Op::TfFakeQuantWithMinMaxVarsPerChannel,
     "Rounds floats as quantizing would, with a learnt range for each channel."},
    {Op::TfSelu, "Is an Elu, scaled so that it keeps mean and variance."},
    {Op::TfSoftplus, "Gives log(1 + exp(x)) for each element, as a smooth Relu."},
    {Op::TfSoftsign, "Gives x / (1 + abs(x)) for each element."},
    {Op::TfOnesLike, "Makes a tensor of ones, with the shape of another."},
    {Op::TfDecodeWav, "Reads the samples out of a WAV file."},
    {Op::TfAudioSpectrogram, "Gives the spectrum of each window of a sound."},
    {Op::TfMfcc, "Turns a spectrogram into mel-frequency cepstral coefficients."},
});

class TensorFlowDialect final : public Dialect {
public:
    std::string_view name() const override { return "TensorFlow"; }
    std::string_view loweringPass() const override { return "lower-tf"; }
    bool canBeSaved() const override { return false; }
    std::string_view description(Op op) const override { return sentenceFor(op, ownDescriptions); }

    std::optional<std::string> customTitle(const Node& node) const override {
        return node.op == Op::TfUnknown ? std::optional("tf." + shortenText(node.customCode)) : std::nullopt;
    }

    ChannelOrder channelOrder(const Node& node) const override {
        return find(node, dataFormat).value_or(DataFormat::Nhwc) == DataFormat::Nhwc ? ChannelOrder::Last
                                                                                     : ChannelOrder::First;
    }

    FilterAxes filterAxes(const Node& node) const override {
        if (node.op == Op::TfConv2DBackpropInput)
            return {.outputs = 2, .rows = 0, .columns = 1, .inputs = 3};
        return {.outputs = 3, .rows = 0, .columns = 1, .inputs = 2};
    }

    Sliding sliding(const Node& node) const override {
        const Ints sizes = find(node, kernelSize) ? spatialPart(node, kernelSize, 1, 1) : Ints{1, 1};
        const Ints steps = spatialPart(node, strides, 1, 1);
        const bool isDilated = !find(node, dilations).value_or(Ints()).empty();
        const Ints gaps = isDilated ? spatialPart(node, dilations, 1, 1) : Ints{1, 1};
        const bool isExplicit = get(node, padding) == Padding::Explicit;
        const Ints margins = isExplicit ? spatialPart(node, explicitPaddings, 2, 0) : Ints(4);
        return {{sizes[0], steps[0], gaps[0], 0, margins[0], margins[1]},
                {sizes[1], steps[1], gaps[1], 0, margins[2], margins[3]},
                isExplicit ? gs::Padding::Valid : get(node, attr::padding)};
    }

    MatrixProduct matrixProduct(const Node& node) const override {
        if (node.op == Op::TfMatMul)
            return {get(node, transposeA), get(node, transposeB)};
        return {get(node, attr::adjointX), get(node, attr::adjointY)};
    }

    /// Where it picks one element, TensorFlow heeds no other mask.
    SliceMasks sliceMasks(const Node& node) const override {
        const std::int64_t shrink = get(node, attr::shrinkAxisMask);
        return {.begin{get(node, attr::beginMask) & ~shrink},
                .end{get(node, attr::endMask) & ~shrink},
                .ellipsis{get(node, attr::ellipsisMask)},
                .newAxis{get(node, attr::newAxisMask)},
                .shrink{shrink}};
    }

    Key<std::int64_t> partCountKey(const Node& node) const override {
        return node.op == Op::TfUnpack ? attr::num : numSplit;
    }

    Dim normalizationRadius(const Node& node) const override { return get(node, depthRadius); }

    Shape reshapeTarget(const Operation& op) const override { return op.integers(reshape::shape); }

private:
    /// The attribute has `each` numbers for each of the four axes. This gives those for the rows and the columns.
    Ints spatialPart(const Node& node, Key<Ints> key, std::ptrdiff_t each, Dim neutral) const {
        const Ints all = get(node, key);
        if (std::ssize(all) != 4 * each)
            fail("its {} must hold {} numbers, but holds {}", key.name, 4 * each, all.size());
        const auto first = all.begin() + (channelOrder(node) == ChannelOrder::First ? 2 : 1) * each;
        if (std::count(all.begin(), first, neutral) + std::count(first + 2 * each, all.end(), neutral) != 2 * each)
            fail("its {} reaches over the batch or the channels", key.name);
        return {first, first + 2 * each};
    }
};

} // namespace

const Dialect& dialect() {
    static const TensorFlowDialect instance;
    return instance;
}

} // namespace gs::tf
