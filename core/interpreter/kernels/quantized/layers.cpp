#include "core/base/words.h"
#include "core/interpreter/kernels/dense.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/quantized/hybrid.h"
#include "core/interpreter/weights.h"
#include "core/ops/bias.h"

namespace gs::kernels::quantized {
namespace {

/// The weights are the second operand of every layer.
constexpr Slot layerWeights = conv2d::filter;

/// A Rescaling has what takes each channel's sum to the result, in arrays that vectors can go through.
struct Rescaling {
    std::vector<std::int32_t> biases;
    std::vector<std::int32_t> mantissas;
    std::vector<std::int32_t> exponents;
    Encoding result;
};

GS_VECTORIZED void rescaleSums(const Rescaling& rescaling, std::span<std::int32_t> sums) {
    const Dim channels = std::ssize(rescaling.biases);
    const std::int32_t* biases = rescaling.biases.data();
    const std::int32_t* mantissas = rescaling.mantissas.data();
    const std::int32_t* exponents = rescaling.exponents.data();
    const std::int32_t zeroPoint = rescaling.result.zeroPoint;
    const Range<std::int32_t> centred{rescaling.result.range.least - zeroPoint,
                                      rescaling.result.range.most - zeroPoint};
    for (std::int32_t* __restrict row = sums.data(); row < sums.data() + sums.size(); row += channels) {
        for (Dim channel = 0; channel < channels; ++channel) {
            const auto sum = static_cast<std::int32_t>(static_cast<std::uint32_t>(row[channel]) +
                                                       static_cast<std::uint32_t>(biases[channel]));
            row[channel] = centred.clamp(Multiplier{mantissas[channel], exponents[channel]}.times(sum)) + zeroPoint;
        }
    }
}

/// TFLite multiplies the two scales in float for some layers, and in double for others. That changes a result in a
/// million.
std::vector<Multiplier> multipliersOf(const Call& call, const Encoding& result) {
    const float inputScale = Encoding::ofOperand(call, call.dataSlot()).scale;
    const bool isConvolution = !call.actsAs(Op::FullyConnected) && !call.actsAs(Op::BatchMatMul);
    const bool hasOneScale = call.tensor(layerWeights).quantization().scale.size() == 1;
    const bool isInFloat = isConvolution ? call.element(call.dataSlot()) == ElementType::UInt8 : hasOneScale;
    std::vector<Multiplier> multipliers;
    for (const float scale : scalesOfWeights(call, layerWeights, call.resultShape().back()))
        multipliers.push_back(
            Multiplier::of((isInFloat ? inputScale * scale : double{inputScale} * scale) / result.scale));
    return multipliers;
}

template <class T>
std::vector<T> biasesOf(const Call& call) {
    std::vector<T> biases(static_cast<std::size_t>(call.resultShape().back()));
    if (call.has(biasSlotOf(call.node().op)))
        std::ranges::copy(call.stored<T>(biasSlotOf(call.node().op)), biases.begin());
    return biases;
}

void runIntegerLayer(Call& call) {
    const Encoding result = Encoding::ofResult(call);
    const std::vector<Multiplier> multipliers = multipliersOf(call, result);
    const Dim channels = call.resultShape().back();
    const bool isWide =
        call.element(call.dataSlot()) == ElementType::Int16 && find(call.node(), attr::biasType) != ElementType::Int32;
    const Centred input = centre(call, call.dataSlot());
    const Centred weights = centre(call, layerWeights);

    withStoredType(call, call.resultType().element, [&]<class T>(T) {
        T* const out = call.out<T>().data();
        if (isWide) {
            const auto takeWide = [&, biases = biasesOf<std::int64_t>(call)](Dim firstRow,
                                                                             std::span<std::int64_t> sums) {
                for (std::size_t index = 0; index < sums.size(); ++index) {
                    const std::size_t channel = index % multipliers.size();
                    const std::int32_t scaled =
                        multipliers[channel].timesWide(applyWrapping(sums[index], biases[channel], std::plus()));
                    out[firstRow * channels + index] = static_cast<T>(result.store(scaled));
                }
            };
            return sumLayer(call, input, weights, {.takeWide = takeWide});
        }
        Rescaling rescaling{.biases = biasesOf<std::int32_t>(call), .result = result};
        for (const Multiplier& multiplier : multipliers) {
            rescaling.mantissas.push_back(multiplier.mantissa);
            rescaling.exponents.push_back(multiplier.exponent);
        }
        const auto takeNarrow = [&](Dim firstRow, std::span<std::int32_t> sums) {
            rescaleSums(rescaling, sums);
            std::ranges::transform(sums, out + firstRow * channels,
                                   [](std::int32_t stored) { return static_cast<T>(stored); });
        };
        sumLayer(call, input, weights, {takeNarrow});
    });
}

/// Each row of the weights is cut into blocks of one length, and each block has a scale.
void runBlockwiseLayer(Call& call, const Value& blockScales) {
    const Dim channels = call.shape(layerWeights).front();
    const Dim depth = call.shape(layerWeights).back();
    const Result<Weights> stored = weightsOf(blockScales);
    const Floats scales = stored ? stored->reals() : Floats();
    const Dim blocks = channels > 0 ? std::ssize(scales) / channels : 0;
    const auto* blockSize =
        call.operandValue(layerWeights).quantization.more.get<Record>("details")->get<std::int64_t>("block_size");
    if (blocks == 0 || !blockSize || *blockSize != depth / blocks || depth % blocks != 0 ||
        std::ssize(scales) % channels != 0)
        failUnsupported("the scales of {} do not fit its blocks", inQuotes(call.operandValue(layerWeights).name));

    const auto floats = call.in<float>(call.dataSlot());
    const auto weights = hybridWeights(call, layerWeights).numbers;
    const auto centred = call.uncleared<float>({depth});
    const auto result = call.out<float>();
    const Dim rows = std::ssize(result) / channels;
    chargeProduct(call, rows, channels, depth);
    for (Dim row = 0; row < rows; ++row) {
        const float inputScale =
            quantizeAtRunTime(floats.subspan(row * depth, depth), call[attr::asymmetricInputs], centred);
        for (Dim channel = 0; channel < channels; ++channel) {
            float sum = 0;
            for (Dim block = 0; block < blocks; ++block) {
                const auto part = centred.subspan(block * *blockSize, *blockSize);
                const auto factors = weights.subspan(channel * depth + block * *blockSize);
                sum += std::inner_product(part.begin(), part.end(), factors.begin(), 0.0F) *
                       scales[channel * blocks + block];
            }
            result[row * channels + channel] = sum * inputScale;
        }
    }
    Finish::of(call, biasSlotOf(call.node().op)).apply(result.data(), rows, channels, channels);
}

/// A convolution quantizes each image of the batch by itself, and the other layers each row.
void runHybridLayer(Call& call) {
    if (const Value* blockScales = call.blockScalesOf(layerWeights); blockScales && call.actsAs(Op::FullyConnected))
        return runBlockwiseLayer(call, *blockScales);
    const bool isConvolution = !call.actsAs(Op::FullyConnected) && !call.actsAs(Op::BatchMatMul);
    const bool hasOneScale = call.tensor(layerWeights).quantization().scale.size() == 1;
    const Shape& shape = call.resultShape();
    const auto result = call.out<float>();
    if (needsLowering(call.node().op))
        failUnsupported("its weights are integers, and only TFLite has hybrid layers");
    if (call.actsAs(Op::DepthwiseConv2D) && hasOneScale && shape.back() > 1)
        failUnsupported("runtimes do not agree on a hybrid DEPTHWISE_CONV_2D with one scale");
    if (call.actsAs(Op::BatchMatMul) && call[attr::adjointX])
        failUnsupported("Graphstep cannot run a hybrid BATCH_MATMUL that transposes its input");
    if (result.empty())
        return;

    const auto floats = call.in<float>(call.dataSlot());
    const Dim channels = shape.back();
    const Dim rowsPerPart = isConvolution ? shape[1] * shape[2] : 1;
    const Dim parts = std::ssize(result) / channels / rowsPerPart;
    if (call.actsAs(Op::BatchMatMul) && parts * call.shape(binary::lhs).back() != std::ssize(floats))
        failUnsupported("Graphstep cannot run a hybrid BATCH_MATMUL that broadcasts its input");
    const bool isAsymmetric = isConvolution ? !hasOneScale || !call.actsAs(Op::Conv2D) : call[attr::asymmetricInputs];
    const auto numbers = call.uncleared<float>({std::ssize(floats)});
    Floats inputScales;
    for (Dim part = 0, size = std::ssize(floats) / parts; part < parts; ++part)
        inputScales.push_back(
            quantizeAtRunTime(floats.subspan(part * size, size), isAsymmetric, numbers.subspan(part * size, size)));

    const Floats scales = scalesOfWeights(call, layerWeights, channels);
    const Finish finish = Finish::of(call, biasSlotOf(call.node().op));
    const auto takeNarrow = [&](Dim firstRow, std::span<std::int32_t> sums) {
        const Dim rows = std::ssize(sums) / channels;
        float* const out = &result[firstRow * channels];
        for (Dim row = 0; row < rows; ++row)
            for (Dim channel = 0; channel < channels; ++channel)
                out[row * channels + channel] = static_cast<float>(sums[row * channels + channel]) *
                                                (inputScales[(firstRow + row) / rowsPerPart] * scales[channel]);
        finish.apply(out, rows, channels, channels);
    };
    sumLayer(call, {numbers, largestAtRunTime}, hybridWeights(call, layerWeights), {takeNarrow});
}

} // namespace

void addLayers(KernelTable& table) {
    for (const Op op : {Op::Conv2D, Op::DepthwiseConv2D, Op::TransposeConv, Op::FullyConnected, Op::BatchMatMul}) {
        table.addQuantized(storedTypes, {{op, runIntegerLayer}});
        table.addHybrid({{op, runHybridLayer}});
    }
}

} // namespace gs::kernels::quantized
