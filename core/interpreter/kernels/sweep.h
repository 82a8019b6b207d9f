#pragma once

#include "core/ops/infer/geometry.h"

#include <algorithm>

namespace gs::kernels {

/// A Sweep is a window's steps over an image. Its pixels are numbered through the whole batch.
struct Sweep {
    Shape image;
    Window2D window;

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
    template <class T>
    void layOutPatches(const T* input, Dim channels, Dim firstPixel, Dim endPixel, T padding, T* patches) const {
        Place place = placeOf(firstPixel);
        for (Dim pixel = firstPixel; pixel < endPixel; ++pixel, advance(place)) {
            forEachTap(place, [&](Dim /*tap*/, Dim source) {
                if (source < 0)
                    std::fill_n(patches, channels, padding);
                else
                    std::copy_n(input + source * image[3], channels, patches);
                patches += channels;
            });
        }
    }
};

} // namespace gs::kernels
