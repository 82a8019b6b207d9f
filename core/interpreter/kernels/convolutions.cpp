#include "core/interpreter/kernels/dense.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/kernels/sweep.h"

#include <algorithm>

namespace gs::kernels {
namespace {

/// This is the shape of the filter as [outputs, rows, columns, inputs], whichever order the dialect stores it in.
Shape filterShapeOf(const Call& call) {
    const Shape& given = call.shape(conv2d::filter);
    const auto [outputs, rows, columns, inputs] = call.dialect().filterAxes(call.node());
    return {given[outputs], given[rows], given[columns], given[inputs]};
}

void convolve(Call& call) {
    const Shape filter = filterShapeOf(call);
    const Sweep sweep{call.shape(conv2d::input), convolutionWindowOf(call, call.shape(conv2d::input))};
    const auto input = call.in<float>(conv2d::input);
    const auto weights = call.in<float>(conv2d::filter);
    const auto result = call.out<float>();
    const Finish finish = Finish::of(call, conv2d::bias);
    if (result.empty())
        return;
    const Dim depth = sweep.taps() * filter[3];
    const Dim groups = sweep.image[3] / filter[3];
    Product product{input.data(), weights.data(), result.data(), sweep.pixels(), filter[0] / groups, depth, filter[0]};
    if (call.dialect().filterAxes(call.node()).outputs != 0) {
        product.columnStride = 1;
        product.depthStride = filter[0];
    }
    if (sweep.isPointwise() && groups == 1)
        return multiply(call, product, finish);

    chargeProduct(call, sweep.pixels(), filter[0], depth);
    call.interpreter().spend(workPerElement * static_cast<double>(groups * sweep.pixels()) *
                             static_cast<double>(sweep.taps()));
    call.inParallel(sweep.pixels(), rowsPerPatchTile(depth), [&](Dim first, Dim end) {
        const auto patches = std::make_unique_for_overwrite<float[]>(static_cast<std::size_t>((end - first) * depth));
        for (Dim group = 0; group < groups; ++group) {
            sweep.layOutPatches(input.data() + group * filter[3], filter[3], first, end, 0.0F, patches.get());
            Product tile = product;
            tile.left = patches.get();
            tile.right += group * product.columns * product.columnStride;
            tile.result += first * filter[0] + group * product.columns;
            tile.rows = end - first;
            multiplyInTiles(call, tile);
        }
        finish.apply(&result[first * filter[0]], end - first, filter[0], filter[0]);
    });
}

/// A Tap is a pixel's channels, and the weights that they meet.
struct FloatTap {
    const float* values;
    const float* weights;
};

GS_VECTORIZED void sumTaps(std::span<const FloatTap> taps, Dim channels, float* sums) {
    // The sums of so many channels stay in registers.
    constexpr Dim lanes = 8;
    using Lanes [[gnu::vector_size(lanes * sizeof(float)), gnu::aligned(alignof(float)), gnu::may_alias]] = float;
    Dim channel = 0;
    for (; channel + lanes <= channels; channel += lanes) {
        Lanes sum{};
        for (const FloatTap& tap : taps)
            sum += *reinterpret_cast<const Lanes*>(tap.values + channel) *
                   *reinterpret_cast<const Lanes*>(tap.weights + channel);
        *reinterpret_cast<Lanes*>(sums + channel) = sum;
    }
    for (; channel < channels; ++channel) {
        sums[channel] = 0;
        for (const FloatTap& tap : taps)
            sums[channel] += tap.values[channel] * tap.weights[channel];
    }
}

void depthwiseConv2d(Call& call) {
    const Sweep sweep{call.shape(conv2d::input), convolutionWindowOf(call, call.shape(conv2d::input))};
    const Dim channels = call.resultShape()[3];
    const auto weights = call.in<float>(conv2d::filter);
    const auto result = call.out<float>();
    const Finish finish = Finish::of(call, conv2d::bias);
    if (result.empty())
        return;
    const auto input = withEachRepeated(call, call.in<float>(conv2d::input), channels / sweep.image[3]);
    call.interpreter().spend(workPerElement / 4 * static_cast<double>(result.size()) *
                             static_cast<double>(sweep.taps()));

    call.inParallel(sweep.pixels(), rowsPerChunk(channels), [&](Dim first, Dim end) {
        std::vector<FloatTap> taps(static_cast<std::size_t>(sweep.taps()));
        Sweep::Place place = sweep.placeOf(first);
        for (Dim pixel = first; pixel < end; ++pixel, sweep.advance(place)) {
            std::size_t count = 0;
            sweep.forEachTap(place, [&](Dim tap, Dim source) {
                if (source >= 0)
                    taps[count++] = {&input[source * channels], &weights[tap * channels]};
            });
            sumTaps(std::span(taps).first(count), channels, &result[pixel * channels]);
        }
        finish.apply(&result[first * channels], end - first, channels, channels);
    });
}

/// The reverse of a convolution over the result: each input pixel is spread over the pixels that it would have read.
void transposeConv(Call& call) {
    const Shape filter = filterShapeOf(call);
    const Shape& image = call.shape(transposeConv::input);
    Sweep sweep{call.resultShape(), convolutionWindowOf(call, call.resultShape())};
    sweep.window.rows.steps = image[1];
    sweep.window.columns.steps = image[2];
    const auto result = call.out<float>();
    std::ranges::fill(result, 0);
    // A pixel's shares are in the order of the filter, which has the outputs either before or behind the taps.
    const bool hasOutputsFirst = call.dialect().filterAxes(call.node()).outputs == 0;
    const Dim channelStride = hasOutputsFirst ? sweep.taps() : 1;
    const Dim tapStride = hasOutputsFirst ? 1 : filter[0];
    const auto shares = call.scratch({image[0], image[1], image[2], filter[0], sweep.taps()});
    dense(call, call.in<float>(transposeConv::input), call.in<float>(transposeConv::filter), {},
          filter[0] * sweep.taps(), shares);

    for (Dim pixel = 0; !shares.empty() && pixel < sweep.pixels(); ++pixel) {
        sweep.forEachTap(sweep.placeOf(pixel), [&](Dim tap, Dim target) {
            const float* share = &shares[pixel * filter[0] * sweep.taps() + tap * tapStride];
            for (Dim channel = 0; channel < filter[0] && target >= 0; ++channel)
                result[target * filter[0] + channel] += share[channel * channelStride];
        });
    }
    if (!result.empty())
        Finish::of(call, transposeConv::bias)
            .apply(result.data(), std::ssize(result) / filter[0], filter[0], filter[0]);
}

} // namespace

void addConvolutions(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::Conv2D, convolve},
                                        {Op::DepthwiseConv2D, depthwiseConv2d},
                                        {Op::TransposeConv, transposeConv},
                                    });
}

} // namespace gs::kernels
