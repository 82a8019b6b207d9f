#include "core/interpreter/kernels/sweep.h"

namespace gs::kernels {
namespace {

/// A Tap is a pixel's channels, and the weights that they meet.
struct Tap {
    const float* values;
    const float* weights;
};

GS_VECTORIZED void sumTaps(std::span<const Tap> taps, Dim channels, float* sums) {
    // The sums of so many channels stay in registers.
    constexpr Dim lanes = 8;
    using Lanes [[gnu::vector_size(lanes * sizeof(float))]] = float;
    Dim channel = 0;
    for (; channel + lanes <= channels; channel += lanes) {
        Lanes sum{};
        for (const Tap& tap : taps) {
            Lanes values;
            Lanes weights;
            std::memcpy(&values, tap.values + channel, sizeof(Lanes));
            std::memcpy(&weights, tap.weights + channel, sizeof(Lanes));
            sum += values * weights;
        }
        std::memcpy(sums + channel, &sum, sizeof(Lanes));
    }
    for (; channel < channels; ++channel) {
        sums[channel] = 0;
        for (const Tap& tap : taps)
            sums[channel] += tap.values[channel] * tap.weights[channel];
    }
}

} // namespace

Sweep Sweep::ofConvolution(const Call& call) {
    return {call.shape(conv2d::input), convolutionWindowOf(call, call.shape(conv2d::input))};
}

Sweep Sweep::ofTransposedConvolution(const Call& call) {
    Sweep sweep{call.resultShape(), convolutionWindowOf(call, call.resultShape())};
    sweep.window.rows.steps = call.shape(transposeConv::input)[1];
    sweep.window.columns.steps = call.shape(transposeConv::input)[2];
    return sweep;
}

void Sweep::layOutPatches(const float* input, Dim channels, Dim firstPixel, Dim endPixel, float* patches) const {
    Place place = placeOf(firstPixel);
    for (Dim pixel = firstPixel; pixel < endPixel; ++pixel, advance(place)) {
        forEachTap(place, [&](Dim /*tap*/, Dim source) {
            patches = source < 0 ? std::fill_n(patches, channels, 0.0F)
                                 : std::copy_n(input + source * image[3], channels, patches);
        });
    }
}

void Sweep::sumDepthwise(std::span<const float> input, std::span<const float> weights, Dim firstPixel, Dim endPixel,
                         float* sums) const {
    const Dim channels = std::ssize(weights) / taps();
    std::vector<Tap> inside(static_cast<std::size_t>(taps()));
    Place place = placeOf(firstPixel);
    for (Dim pixel = firstPixel; pixel < endPixel; ++pixel, advance(place), sums += channels) {
        std::size_t count = 0;
        forEachTap(place, [&](Dim tap, Dim source) {
            if (source >= 0)
                inside[count++] = {&input[source * channels], &weights[tap * channels]};
        });
        sumTaps(std::span(inside).first(count), channels, sums);
    }
}

} // namespace gs::kernels
