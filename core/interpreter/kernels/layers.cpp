#include "core/interpreter/kernels/dense.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ops/infer/geometry.h"

#include <algorithm>

namespace gs::kernels {
namespace {

/// A window's steps over an image, numbered through the whole batch.
struct Sweep {
    const Shape& image;
    Window2D window;

    Dim pixels() const { return image[0] * window.rows.steps * window.columns.steps; }

    /// Gives `visit` each tap of the filter, with the image's pixel under it, or -1 in the padding.
    template <class Visit>
    void forEachTap(Dim pixel, Visit visit) const {
        const auto& [rows, columns] = window;
        const Dim batch = pixel / columns.steps / rows.steps;
        for (Dim row = 0; row < rows.size; ++row) {
            const Dim y = rows.position(pixel / columns.steps % rows.steps, row);
            for (Dim column = 0; column < columns.size; ++column) {
                const Dim x = columns.position(pixel % columns.steps, column);
                const bool isInside = y >= 0 && y < image[1] && x >= 0 && x < image[2];
                visit(row * columns.size + column, isInside ? (batch * image[1] + y) * image[2] + x : -1);
            }
        }
    }
};

void finishLayer(Call& call, std::span<float> result, Slot bias) {
    addBias(result, call.optionalFloats(bias));
    activate(result, fusedActivationOf(call.node()));
}

/// A Filter has its weights in the order [outputs, rows, columns, inputs].
struct Filter {
    Shape shape;
    std::span<const float> weights;
};

Filter filterOf(Call& call) {
    const Shape& given = call.shape(conv2d::filter);
    const auto weights = call.in<float>(conv2d::filter);
    const auto [outputs, rows, columns, inputs] = call.dialect().filterAxes(call.node());
    if (outputs == 0)
        return {given, weights};

    const Shape shape{given[outputs], given[rows], given[columns], given[inputs]};
    const Ints strides = stridesOf(given);
    const auto sorted = call.scratch(shape);
    float* next = sorted.data();
    walk<1>(shape, {Ints{strides[outputs], strides[rows], strides[columns], strides[inputs]}},
            [&](const auto& at) { *next++ = weights[at[0]]; });
    return {shape, sorted};
}

void convolve(Call& call) {
    const Filter sorted = filterOf(call);
    const Shape& filter = sorted.shape;
    const auto weights = sorted.weights;
    const Sweep sweep{call.shape(conv2d::input), convolutionWindowOf(call, call.shape(conv2d::input))};
    const auto input = call.in<float>(conv2d::input);
    const auto result = call.out<float>();
    if (result.empty())
        return;
    const Dim depth = filter[1] * filter[2] * filter[3];
    const Dim groups = sweep.image[3] / filter[3];
    const Dim filters = filter[0] / groups;
    const bool isPointwise = filter[1] * filter[2] == 1 && sweep.window.rows.stride * sweep.window.columns.stride == 1;
    if (isPointwise && depth == sweep.image[3] && sweep.pixels() * depth == std::ssize(input)) {
        dense(call, input, weights, {}, filters, result);
        finishLayer(call, result, conv2d::bias);
        return;
    }
    // The pixels under the filter are laid out as the rows of a matrix, a block of them at a time.
    constexpr Dim blockElements = 1 << 20;
    const Dim block = std::clamp<Dim>(blockElements / depth, 1, sweep.pixels());
    const auto patches = call.scratch({block, depth});
    for (Dim group = 0; group < groups; ++group) {
        for (Dim first = 0; first < sweep.pixels(); first += block) {
            const Dim count = std::min(block, sweep.pixels() - first);
            call.interpreter().spend(workPerElement * static_cast<double>(count * filter[1] * filter[2]));
            float* next = patches.data();
            for (Dim pixel = first; pixel < first + count; ++pixel)
                sweep.forEachTap(pixel, [&](Dim /*tap*/, Dim source) {
                    next = source < 0
                               ? std::fill_n(next, filter[3], 0.0F)
                               : std::copy_n(&input[source * sweep.image[3] + group * filter[3]], filter[3], next);
                });
            multiply(call, {patches.data(), &weights[group * filters * depth],
                            &result[first * filter[0] + group * filters], count, filters, depth, filter[0]});
        }
    }
    finishLayer(call, result, conv2d::bias);
}

void depthwiseConv2d(Call& call) {
    const Sweep sweep{call.shape(conv2d::input), convolutionWindowOf(call, call.shape(conv2d::input))};
    const Shape filter{1, sweep.window.rows.size, sweep.window.columns.size, call.resultShape()[3]};
    const auto input = call.in<float>(conv2d::input);
    const auto weights = call.in<float>(conv2d::filter);
    const auto result = call.out<float>();
    if (result.empty())
        return;
    call.interpreter().spend(workPerElement / 4 * static_cast<double>(result.size()) *
                             static_cast<double>(filter[1] * filter[2]));
    std::ranges::fill(result, 0);
    const Dim channels = sweep.image[3];
    const Dim multiplier = filter[3] / channels;
    for (Dim pixel = 0; pixel < sweep.pixels(); ++pixel)
        sweep.forEachTap(pixel, [&](Dim tap, Dim source) {
            for (Dim copy = 0; copy < multiplier && source >= 0; ++copy)
                for (Dim channel = 0; channel < channels; ++channel)
                    result[pixel * filter[3] + channel * multiplier + copy] +=
                        input[source * channels + channel] * weights[tap * filter[3] + channel * multiplier + copy];
        });
    finishLayer(call, result, conv2d::bias);
}

/// The reverse of a convolution over the result: each input pixel is spread over the pixels that it would have read.
void transposeConv(Call& call) {
    const Filter sorted = filterOf(call);
    const Shape& filter = sorted.shape;
    const Shape& image = call.shape(transposeConv::input);
    Sweep sweep{call.resultShape(), convolutionWindowOf(call, call.resultShape())};
    sweep.window.rows.steps = image[1];
    sweep.window.columns.steps = image[2];
    const auto result = call.out<float>();
    std::ranges::fill(result, 0);
    const Dim taps = filter[1] * filter[2];
    const auto spread = call.scratch({image[0], image[1], image[2], filter[0], taps});
    dense(call, call.in<float>(transposeConv::input), sorted.weights, {}, filter[0] * taps, spread);
    for (Dim pixel = 0; !spread.empty() && pixel < sweep.pixels(); ++pixel)
        sweep.forEachTap(pixel, [&](Dim tap, Dim target) {
            for (Dim channel = 0; channel < filter[0] && target >= 0; ++channel)
                result[target * filter[0] + channel] += spread[(pixel * filter[0] + channel) * taps + tap];
        });
    finishLayer(call, result, transposeConv::bias);
}

void fullyConnected(Call& call) {
    if (call[attr::weightsFormat] != 0)
        failUnsupported("Graphstep cannot run FULLY_CONNECTED with shuffled weights");
    const auto input = call.in<float>(fullyConnected::input);
    const auto weights = call.in<float>(fullyConnected::weights);
    const auto result = call.out<float>();
    dense(call, input, weights, {}, call.shape(fullyConnected::weights)[0], result);
    finishLayer(call, result, fullyConnected::bias);
}

/// The operand, with each of its matrices transposed if asked.
std::span<const float> matrices(Call& call, Slot operand, bool transposes) {
    const auto input = call.in<float>(operand);
    if (!transposes)
        return input;
    Shape shape = call.shape(operand);
    Ints strides = stridesOf(shape);
    std::swap(shape.end()[-1], shape.end()[-2]);
    std::swap(strides.end()[-1], strides.end()[-2]);
    const auto transposed = call.scratch(shape);
    walk<1>(shape, {strides}, [&, next = transposed.data()](const auto& at) mutable { *next++ = input[at[0]]; });
    return transposed;
}

void batchMatMul(Call& call) {
    const MatrixProduct product = call.dialect().matrixProduct(call.node());
    const auto left = matrices(call, binary::lhs, product.transposesLeft);
    const auto right = matrices(call, binary::rhs, !product.transposesRight);
    const auto batchOf = [](const Shape& shape) { return Shape(shape.begin(), shape.end() - 2); };
    const Shape batch = batchOf(call.resultShape());
    const Dim rows = call.resultShape().end()[-2];
    const Dim columns = call.resultShape().back();
    const Dim depth = call.shape(binary::lhs).end()[product.transposesLeft ? -2 : -1];
    const auto result = call.out<float>();
    if (result.empty())
        return;
    walk<2>(batch,
            {broadcastStrides(batchOf(call.shape(binary::lhs)), batch),
             broadcastStrides(batchOf(call.shape(binary::rhs)), batch)},
            [&, next = result.data()](const auto& at) mutable {
                multiply(call, {left.data() + at[0] * rows * depth, right.data() + at[1] * columns * depth, next, rows,
                                columns, depth, columns});
                next += rows * columns;
            });
}

/// The two source positions that a resized one lies between, and how near it is to the second.
struct Blend {
    Dim low, high;
    float weight;
};

Blend blendAt(const Call& call, std::size_t axis, Dim position) {
    const Dim from = call.shape(resize::input)[axis];
    const Dim to = call.resultShape()[axis];
    const Dim ends = call[attr::alignCorners] && to > 1 ? 1 : 0;
    const float scale = static_cast<float>(from - ends) / static_cast<float>(to - ends);
    const float centre = call[attr::halfPixelCenters] ? 0.5F : 0;
    const float scaled = (static_cast<float>(position) + centre) * scale;
    const auto inside = [&](float place) { return std::clamp<Dim>(static_cast<Dim>(place), 0, from - 1); };
    if (call.actsAs(Op::ResizeNearestNeighbor)) {
        const Dim nearest = inside(call[attr::alignCorners] ? std::round(scaled) : std::floor(scaled));
        return {nearest, nearest, 0};
    }
    const float place = scaled - centre;
    return {inside(std::floor(place)), inside(std::ceil(place)), place - std::floor(place)};
}

void resize(Call& call) {
    const Shape& from = call.shape(resize::input);
    const Shape& to = call.resultShape();
    const auto input = call.in<float>(resize::input);
    const auto result = call.out<float>();
    call.interpreter().spend(8 * workPerElement * static_cast<double>(result.size()));
    const auto mix = [](float low, float high, float weight) {
        return weight == 0 ? low : low + (high - low) * weight;
    };
    for (Dim pixel = 0; pixel * to[3] < std::ssize(result); ++pixel) {
        const Blend y = blendAt(call, 1, pixel / to[2] % to[1]);
        const Blend x = blendAt(call, 2, pixel % to[2]);
        for (Dim channel = 0; channel < to[3]; ++channel) {
            const auto along = [&](Dim row) {
                const float* line = &input[(pixel / to[2] / to[1] * from[1] + row) * from[2] * from[3] + channel];
                return mix(line[x.low * from[3]], line[x.high * from[3]], x.weight);
            };
            result[pixel * to[3] + channel] = mix(along(y.low), along(y.high), y.weight);
        }
    }
}

} // namespace

void addLayers(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::Conv2D, convolve},
                                        {Op::DepthwiseConv2D, depthwiseConv2d},
                                        {Op::TransposeConv, transposeConv},
                                        {Op::FullyConnected, fullyConnected},
                                        {Op::BatchMatMul, batchMatMul},
                                        {Op::ResizeBilinear, resize},
                                        {Op::ResizeNearestNeighbor, resize},
                                    });
}

} // namespace gs::kernels
