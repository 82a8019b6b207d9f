#pragma once

#include "core/interpreter/kernels/loops.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>

namespace gs::kernels {

/// A Sweep is a window's steps over an image. Its pixels are numbered through the whole batch.
struct Sweep {
    Shape image;
    Window2D window;

    static Sweep ofConvolution(const Call& call);
    /// That is the reverse of a convolution over its result, with a step for each pixel of its input.
    static Sweep ofTransposedConvolution(const Call& call);

    Dim pixels() const { return image[0] * window.rows.steps * window.columns.steps; }
    Dim taps() const { return window.rows.size * window.columns.size; }
    /// The window is one pixel, and goes to each in turn.
    bool isPointwise() const {
        return taps() == 1 && window.rows.stride * window.columns.stride == 1 &&
               pixels() == image[0] * image[1] * image[2];
    }

    /// A Place is a step of the window. It is quicker to move on than to work out from a pixel's number.
    struct Place {
        Dim batch, row, column;
    };

    Place placeOf(Dim pixel) const {
        const Dim line = pixel / window.columns.steps;
        return {line / window.rows.steps, line % window.rows.steps, pixel % window.columns.steps};
    }

    void advance(Place& place) const {
        if (++place.column < window.columns.steps)
            return;
        place.column = 0;
        if (++place.row < window.rows.steps)
            return;
        place.row = 0;
        ++place.batch;
    }

    /// This gives `visit` each tap of the filter, with the image's pixel under it, or -1 in the padding.
    template <class Visit>
    void forEachTap(Place place, Visit visit) const {
        const auto& [rows, columns] = window;
        for (Dim row = 0; row < rows.size; ++row) {
            const Dim y = rows.position(place.row, row);
            for (Dim column = 0; column < columns.size; ++column) {
                const Dim x = columns.position(place.column, column);
                const bool isInside = y >= 0 && y < image[1] && x >= 0 && x < image[2];
                visit(row * columns.size + column, isInside ? (place.batch * image[1] + y) * image[2] + x : -1);
            }
        }
    }

    /// This lays out what is under the window at some pixels as the rows of a matrix. It takes `channels` of each pixel
    /// of the image, from `input` on.
    void layOutPatches(const float* input, Dim channels, Dim firstPixel, Dim endPixel, float* patches) const;

    /// The input must have as many channels as the weights.
    void sumDepthwise(std::span<const float> input, std::span<const float> weights, Dim firstPixel, Dim endPixel,
                      float* sums) const;

    /// This adds each step's shares to the pixels under the window. A step has a share for each channel and tap.
    template <class T>
    void spread(std::span<const T> shares, Dim channelStride, Dim tapStride, std::span<T> sums) const {
        const Dim channels = image[3];
        for (Dim pixel = 0; !shares.empty() && pixel < pixels(); ++pixel) {
            forEachTap(placeOf(pixel), [&](Dim tap, Dim target) {
                const T* share = &shares[pixel * channels * taps() + tap * tapStride];
                for (Dim channel = 0; channel < channels && target >= 0; ++channel)
                    sums[target * channels + channel] =
                        applyWrapping(sums[target * channels + channel], share[channel * channelStride], std::plus());
            });
        }
    }
};

/// This folds the pixels under each window of a pool. `finish` then gets the result's pixel, and how many there were.
template <class T, class Fold, class Finish>
void foldWindows(Call& call, std::span<const T> input, std::span<T> result, T start, Fold fold, Finish finish) {
    const Shape& shape = call.shape(unary::input);
    const Sweep sweep{shape, poolWindowOf(call, shape)};
    const Window& rows = sweep.window.rows;
    const Window& columns = sweep.window.columns;
    const Dim channels = shape[3];
    call.interpreter().spend(workPerElement / 4 * static_cast<double>(result.size()) *
                             static_cast<double>(std::min(rows.size, shape[1]) * std::min(columns.size, shape[2])));
    call.inParallel(result.empty() ? 0 : sweep.pixels(), rowsPerChunk(channels), [&](Dim first, Dim end) {
        for (Dim pixel = first; pixel < end; ++pixel) {
            const auto target = result.subspan(pixel * channels, channels);
            std::ranges::fill(target, start);
            const Sweep::Place place = sweep.placeOf(pixel);
            const Dim top = rows.position(place.row, 0);
            const Dim left = columns.position(place.column, 0);
            std::int32_t taps = 0;
            for (Dim y = std::max<Dim>(top, 0); y < std::min(top + rows.size, shape[1]); ++y)
                for (Dim x = std::max<Dim>(left, 0); x < std::min(left + columns.size, shape[2]); ++x, ++taps)
                    std::transform(target.begin(), target.end(),
                                   &input[((place.batch * shape[1] + y) * shape[2] + x) * channels], target.begin(),
                                   fold);
            finish(target, taps);
        }
    });
}

} // namespace gs::kernels
