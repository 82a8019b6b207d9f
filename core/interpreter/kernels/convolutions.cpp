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
    const Sweep sweep = Sweep::ofConvolution(call);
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
        const Buffer<float> patches((end - first) * depth);
        for (Dim group = 0; group < groups; ++group) {
            sweep.layOutPatches(input.data() + group * filter[3], filter[3], first, end, patches.data());
            Product tile = product;
            tile.left = patches.data();
            tile.right += group * product.columns * product.columnStride;
            tile.result += first * filter[0] + group * product.columns;
            tile.rows = end - first;
            multiplyInTiles(call, tile);
        }
        finish.apply(&result[first * filter[0]], end - first, filter[0], filter[0]);
    });
}

void depthwiseConv2d(Call& call) {
    const Sweep sweep = Sweep::ofConvolution(call);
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
        sweep.sumDepthwise(input, weights, first, end, &result[first * channels]);
        finish.apply(&result[first * channels], end - first, channels, channels);
    });
}

/// The reverse of a convolution over the result: each input pixel is spread over the pixels that it would have read.
void transposeConv(Call& call) {
    const Shape filter = filterShapeOf(call);
    const Shape& image = call.shape(transposeConv::input);
    const Sweep sweep = Sweep::ofTransposedConvolution(call);
    const auto result = call.out<float>();
    std::ranges::fill(result, 0);
    // A pixel's shares are in the order of the filter, which has the outputs either before or behind the taps.
    const bool hasOutputsFirst = call.dialect().filterAxes(call.node()).outputs == 0;
    const Dim channelStride = hasOutputsFirst ? sweep.taps() : 1;
    const Dim tapStride = hasOutputsFirst ? 1 : filter[0];
    const auto shares = call.scratch({image[0], image[1], image[2], filter[0], sweep.taps()});
    dense(call, call.in<float>(transposeConv::input), call.in<float>(transposeConv::filter), {},
          filter[0] * sweep.taps(), shares);

    sweep.spread<float>(shares, channelStride, tapStride, result);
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
