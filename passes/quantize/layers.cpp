#include "passes/quantize/layers.h"

#include "core/ops/bias.h"
#include "passes/batchnorm/norm.h"

#include <algorithm>
#include <cmath>

namespace gs::passes {
namespace {

constexpr float largestWeight = 127;

/// Each scale is as fine as the weights allow, but so coarse that the bias fits its type, and that the kernel can
/// rescale the sums.
Floats scalesOfFilter(const FilterLayout& layout, const Floats& weights, const Floats& bias, const Storage& input,
                      const Storage& result, const Floats& trained) {
    // Accelerators keep 40 bits of a bias for i16. The other half of each range is for the sum.
    const float largestBias = input.element == ElementType::Int16 ? 0x1p38F : 0x1p30F;
    constexpr float leastRescaling = 0x1p-28F;
    Floats scales(layout.outputs());
    layout.forEachWeight([&](std::size_t index, std::size_t output, std::size_t /*input*/) {
        scales[output] = std::max(scales[output], std::abs(weights[index]));
    });
    for (std::size_t output = 0; output < scales.size(); ++output)
        scales[output] =
            std::max({trained.empty() ? scales[output] / largestWeight : trained[output % trained.size()],
                      std::abs(bias[output]) / largestBias / input.scale, leastRescaling * result.scale / input.scale});
    return scales;
}

template <class Integer>
Bytes storeBias(const std::vector<double>& bias, const Floats& scales) {
    std::vector<Integer> stored(bias.size());
    std::ranges::transform(bias, scales, stored.begin(),
                           [](double real, float scale) { return static_cast<Integer>(std::llround(real / scale)); });
    return Bytes::from(std::move(stored));
}

} // namespace

OrMiss<Floats> finiteNumbersOf(NodeRef node, Slot slot, const Model& model) {
    const std::string role = parameterName(info(node.op()).operands, slot);
    std::optional<Floats> numbers = realNumbersOf(model, node[slot].id());
    if (!numbers)
        return miss(node, "it needs a constant as its {}; fold-constants or expand-weights may make one", role);
    if (!allFinite(*numbers))
        return miss(node, "its {} holds NaN or an infinity, which no integer stands for", role);
    return std::move(*numbers);
}

OrMiss<IntegerLayer> quantizeLayer(NodeRef layer, ValueRef input, const Floats& means, const Storage& result,
                                   Builder& builder, const TrainedNumbers& trained) {
    const Slot biasSlot = biasSlotOf(layer.op());
    GS_TRY(layout, FilterLayout::of(layer));
    GS_TRY(weights, finiteNumbersOf(layer, conv2d::filter, builder.model()));
    GS_TRY(bias, layer[biasSlot] ? finiteNumbersOf(layer, biasSlot, builder.model()) : Floats());
    bias.resize(layout.outputs());
    std::ranges::transform(trained.addedBias, bias, bias.begin(), std::plus());

    const Storage taken = Storage::of(*input).value();
    const Floats scales = scalesOfFilter(layout, weights, bias, taken, result, trained.scales);
    // Each output of a transposed convolution meets only some of the weights, so no one correction suits them all.
    Floats inputMeans(layout.inputs());
    if (!layer.is(Op::TransposeConv) && !means.empty() && layout.inputs() % means.size() == 0)
        for (std::size_t channel = 0; channel < inputMeans.size(); ++channel)
            inputMeans[channel] = means[channel % means.size()];

    std::vector<std::int8_t> stored(weights.size());
    std::vector<double> corrected(bias.begin(), bias.end());
    layout.forEachWeight([&](std::size_t index, std::size_t output, std::size_t channel) {
        const float steps = weights[index] / scales[output];
        // Training may have used -128, which some kernels do not expect.
        stored[index] = static_cast<std::int8_t>(std::max(steps, -largestWeight) + std::copysign(0.5F, steps));
        corrected[output] += (steps - static_cast<float>(stored[index])) * scales[output] * inputMeans[channel];
    });

    Floats sumScales(scales.size());
    std::ranges::transform(scales, sumScales.begin(), [&](float scale) { return scale * taken.scale; });
    const Ints zeroPoints(scales.size());
    const bool isWide = taken.element == ElementType::Int16;
    Value newFilter{.type = {ElementType::Int8, layer[conv2d::filter].shape()},
                    .quantization = {scales, zeroPoints, layout.outputAxis()},
                    .data = Bytes::from(std::move(stored))};
    Value newBias{.type = {isWide ? ElementType::Int64 : ElementType::Int32, Shape{std::ssize(bias)}},
                  .quantization = {sumScales, zeroPoints},
                  .data = isWide ? storeBias<std::int64_t>(corrected, sumScales)
                                 : storeBias<std::int32_t>(corrected, sumScales)};

    Draft draft(layer);
    draft.retyped()
        .set(info(layer.op()).dataSlot(), input)
        .set(conv2d::filter, builder.reviseConstant(layer[conv2d::filter], std::move(newFilter)))
        .set(biasSlot, layer[biasSlot] ? builder.reviseConstant(layer[biasSlot], std::move(newBias))
                                       : builder.constant(layer[conv2d::filter]->name + "_bias", std::move(newBias)));
    return IntegerLayer{std::move(draft), std::ranges::max(sumScales)};
}

} // namespace gs::passes
