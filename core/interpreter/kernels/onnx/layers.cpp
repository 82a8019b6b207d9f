// These are ONNX's layers, on images that have their channels first and any number of axes.
#include "core/interpreter/kernels/dense.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/ops/onnx/geometry.h"

#include <numbers>

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

/// Runtimes disagree on what follows an empty image. A check then tries a larger size for a dynamic dimension.
void expectWindowsToFit(const Call& call) {
    if (std::ranges::count(windowsOf(call), 0, &Window::steps) > 0)
        fail("its image is smaller than its window");
}

/// A Coverage says which pixel of one channel each tap of a window lands on at each step.
class Coverage {
public:
    /// A tap in the padding lands here.
    static constexpr std::int32_t nowhere = -1;

    Coverage(Call& call, const std::vector<Window>& windows, const Shape& image) {
        Shape space;
        for (const auto size : {&Window::size, &Window::steps})
            std::ranges::transform(windows, std::back_inserter(space), size);
        _taps = sizeOf(std::span(space).first(windows.size()));
        _steps = sizeOf(std::span(space).last(windows.size()));
        _pixels = sizeOf(std::span(image).subspan(firstImageAxis));
        if (!std::in_range<std::int32_t>(_pixels))
            failUnsupported("its image is too large");
        _landings = call.scratch<std::int32_t>(space);

        for (std::size_t axis = 0; axis < windows.size(); ++axis) {
            std::array strides{Ints(space.size()), Ints(space.size())};
            strides[0][axis] = 1;
            strides[1][windows.size() + axis] = 1;
            const Dim extent = image[firstImageAxis + axis];
            walk<2>(space, strides, [&, next = _landings.data()](const auto& at) mutable {
                const Dim position = windows[axis].position(at[1], at[0]);
                const bool isInside = *next != nowhere && position >= 0 && position < extent;
                *next = isInside ? static_cast<std::int32_t>(*next * extent + position) : nowhere;
                ++next;
            });
        }
    }

    Dim taps() const { return _taps; }
    Dim steps() const { return _steps; }
    Dim pixels() const { return _pixels; }
    /// The result has a pixel for each step.
    std::span<const std::int32_t> landingsOf(Dim tap) const { return _landings.subspan(tap * _steps, _steps); }

private:
    Dim _taps = 0;
    Dim _steps = 0;
    Dim _pixels = 0;
    std::span<std::int32_t> _landings;
};

/// The right matrix is stored row by row, and its rows lie `rightStride` apart.
Product productOfRows(const float* left, const float* right, Dim rightStride, float* result, Dim resultStride,
                      std::array<Dim, 3> sizes) {
    const auto [rows, depth, columns] = sizes;
    return {left, right, result, rows, columns, depth, resultStride, 1, rightStride};
}

void addChannelBias(Call& call, std::span<float> result, Dim pixels) {
    const auto bias = call.optionalFloats(conv2d::bias);
    for (Dim plane = 0; !bias.empty() && plane * pixels < std::ssize(result); ++plane)
        for (float& sum : result.subspan(plane * pixels, pixels))
            sum += bias[plane % bias.size()];
}

void convolveImages(Call& call) {
    const Shape& filter = call.shape(conv2d::filter);
    const auto input = call.in<float>(conv2d::input);
    const auto weights = call.in<float>(conv2d::filter);
    const auto result = call.out<float>();
    expectWindowsToFit(call);
    if (result.empty())
        return;
    const Coverage coverage(call, windowsOf(call), call.shape(conv2d::input));
    const Dim groups = call[key::group];
    const Dim outputs = filter[0] / groups;
    const Dim depth = filter[1] * coverage.taps();
    const Dim parts = call.shape(conv2d::input)[0] * groups;
    chargeProduct(call, parts * coverage.steps(), outputs + static_cast<Dim>(workPerElement) / 4, depth);

    // Each part is one group of channels of one image.
    call.inParallel(parts, rowsPerChunk(depth * coverage.steps()), [&](Dim firstPart, Dim endPart) {
        for (Dim part = firstPart; part < endPart; ++part) {
            call.inParallel(coverage.steps(), rowsPerPatchTile(depth), [&](Dim first, Dim end) {
                const Buffer<float> patches(depth * (end - first));
                float* next = patches.data();
                for (Dim row = 0; row < depth; ++row) {
                    const float* channel =
                        input.data() + (part * filter[1] + row / coverage.taps()) * coverage.pixels();
                    for (const std::int32_t pixel :
                         coverage.landingsOf(row % coverage.taps()).subspan(first, end - first))
                        *next++ = pixel == Coverage::nowhere ? 0 : channel[pixel];
                }
                multiplyInTiles(call, productOfRows(weights.data() + part % groups * outputs * depth, patches.data(),
                                                    end - first, &result[part * outputs * coverage.steps() + first],
                                                    coverage.steps(), {outputs, depth, end - first}));
            });
        }
    });
    addChannelBias(call, result, coverage.steps());
}

/// Each pixel of the input is spread over those of the result that a convolution would have read.
void spreadImages(Call& call) {
    const auto result = call.out<float>();
    std::ranges::fill(result, 0);
    if (result.empty())
        return;
    const Coverage coverage(call, transposedWindowsOf(call), call.resultShape());
    const Shape& filter = call.shape(conv2d::filter);
    const Dim groups = call[key::group];
    const Dim inputs = filter[0] / groups;
    const Dim rows = filter[1] * coverage.taps();
    const Tensor grouped{{ElementType::Float32, Shape{groups, inputs, rows}}, call.tensor(conv2d::filter).data};
    const Tensor turned = call.run(Op::OnnxTranspose, std::array{&grouped}, {{"perm", Ints{0, 2, 1}}});
    const auto input = call.in<float>(conv2d::input);
    const auto shares = call.scratch({rows, coverage.steps()});

    for (Dim part = 0; part < call.resultShape()[0] * groups && !input.empty(); ++part) {
        multiply(call, productOfRows(&turned.as<float>()[part % groups * rows * inputs],
                                     &input[part * inputs * coverage.steps()], coverage.steps(), shares.data(),
                                     coverage.steps(), {rows, inputs, coverage.steps()}));
        call.interpreter().spend(workPerElement * static_cast<double>(shares.size()));
        const float* share = shares.data();
        for (Dim row = 0; row < rows; ++row) {
            float* channel = &result[(part * filter[1] + row / coverage.taps()) * coverage.pixels()];
            for (const std::int32_t pixel : coverage.landingsOf(row % coverage.taps())) {
                if (pixel != Coverage::nowhere)
                    channel[pixel] += *share;
                ++share;
            }
        }
    }
    addChannelBias(call, result, coverage.pixels());
}

template <class T, class Fold>
std::span<T> foldUnderWindows(Call& call, T start, Fold fold) {
    const auto input = call.stored<T>(unary::input);
    const auto result = call.out<T>();
    std::ranges::fill(result, start);
    expectWindowsToFit(call);
    if (result.empty())
        return result;
    const Coverage coverage(call, windowsOf(call), call.shape(unary::input));
    call.interpreter().spend(workPerElement / 4 * static_cast<double>(result.size()) *
                             static_cast<double>(coverage.taps()));
    for (Dim plane = 0; plane * coverage.steps() < std::ssize(result); ++plane) {
        for (Dim tap = 0; tap < coverage.taps(); ++tap) {
            T* next = &result[plane * coverage.steps()];
            for (const std::int32_t pixel : coverage.landingsOf(tap)) {
                if (pixel != Coverage::nowhere)
                    *next = fold(*next, input[plane * coverage.pixels() + pixel]);
                ++next;
            }
        }
    }
    return result;
}

void poolLargest(Call& call) {
    withOrderedType(call,
                    [&]<class T>(T) { foldUnderWindows(call, std::numeric_limits<T>::lowest(), std::ranges::max); });
}

void poolMeans(Call& call) {
    const std::span<float> sums = foldUnderWindows(call, 0.0F, std::plus());
    for (std::size_t axis = firstImageAxis; const Window& window : windowsOf(call)) {
        const AroundAxis around(call.resultShape(), axis);
        const Dim extent = call.shape(unary::input)[axis++];
        for (Dim step = 0; step < window.steps && !sums.empty(); ++step) {
            const auto count = static_cast<float>(std::max<Dim>(countedTapsAt(call.node(), window, extent, step), 1));
            for (Dim line = 0; line < around.outer * around.inner; ++line)
                sums[around.placeOf(line, step)] /= count;
        }
    }
}

void multiplyTensors(Call& call) {
    Tensor left = call.tensor(binary::lhs);
    Tensor right = call.tensor(binary::rhs);
    if (left.shape().size() == 1)
        left.type.shape = Shape{1, left.shape()[0]};
    if (right.shape().size() == 1)
        right.type.shape->push_back(1);
    call.give(0, {call.resultType(), call.run(Op::BatchMatMul, left, right).data});
}

void multiplyAndAdd(Call& call) {
    const Tensor product = call.run(Op::BatchMatMul, std::array{&call.tensor(binary::lhs), &call.tensor(binary::rhs)},
                                    {{"adj_x", call[key::transposeA]}, {"adj_y", call[key::transposeB]}});
    const float beta = call[attr::beta];
    const auto addend = beta == 0 ? std::span<const float>() : call.optionalFloats(slot::addend);
    const Shape& shape = call.resultShape();
    const auto result = call.out<float>();
    walk<2>(shape, {stridesOf(shape), broadcastStrides(addend.empty() ? Shape() : call.shape(slot::addend), shape)},
            [&, alpha = call[attr::alpha]](const auto& at) {
                result[at[0]] = alpha * product.as<float>()[at[0]] + (addend.empty() ? 0 : beta * addend[at[1]]);
            });
}

/// The result is [batch, key heads, queries for each, rows, columns].
Tensor byHeads(Call& call, Slot operand, const Attending& sizes, Dim heads) {
    Tensor tensor = call.tensor(operand);
    if (tensor.shape().size() == 3) {
        tensor.type.shape = Shape{sizes.batch, tensor.shape()[1], heads, tensor.shape()[2] / heads};
        tensor = call.run(Op::OnnxTranspose, std::array{&std::as_const(tensor)}, {{"perm", Ints{0, 2, 1, 3}}});
    }
    tensor.type.shape =
        Shape{sizes.batch, sizes.keyHeads, heads / sizes.keyHeads, tensor.shape()[2], tensor.shape()[3]};
    return tensor;
}

void attend(Call& call) {
    const Attending sizes = attendingOf(call);
    const Tensor queries = byHeads(call, slot::query, sizes, sizes.queryHeads);
    const Tensor keys = byHeads(call, slot::key, sizes, sizes.keyHeads);
    const Tensor matches = call.run(Op::BatchMatMul, std::array{&queries, &keys}, {{"adj_y", true}});

    const Shape space{sizes.batch, sizes.queryHeads, sizes.queries, sizes.keys};
    const bool hasFlags = call.has(slot::mask) && call.element(slot::mask) == ElementType::Bool;
    const auto flags = hasFlags ? call.in<Flag>(slot::mask) : std::span<const Flag>();
    const auto biases = hasFlags ? std::span<const float>() : call.optionalFloats(slot::mask);
    const Ints maskStrides = broadcastStrides(call.has(slot::mask) ? call.shape(slot::mask) : Shape(), space);
    const auto [scores, memory] = call.interpreter().allocate(matches.type);
    walk<4>(space, {stridesOf(space), maskStrides, Ints{0, 0, 1, 0}, Ints{0, 0, 0, 1}},
            [&, next = reinterpret_cast<float*>(memory.data()), scale = attentionScaleOf(call),
             isCausal = call[key::isCausal]](const auto& at) mutable {
                const bool isHidden = (isCausal && at[3] > at[2]) || (hasFlags && !flags[at[1]]);
                *next++ =
                    isHidden ? -INFINITY : matches.as<float>()[at[0]] * scale + (biases.empty() ? 0 : biases[at[1]]);
            });

    Tensor mixed =
        call.run(Op::BatchMatMul, call.run(Op::OnnxSoftmax, scores), byHeads(call, slot::value, sizes, sizes.keyHeads));
    mixed.type.shape = Shape{sizes.batch, sizes.queryHeads, sizes.queries, sizes.valueDepth};
    if (call.resultShape().size() == 3)
        mixed = call.run(Op::OnnxTranspose, std::array{&std::as_const(mixed)}, {{"perm", Ints{0, 2, 1, 3}}});
    call.give(0, {call.resultType(), mixed.data});
}

void transformFrames(Call& call) {
    const auto [frames, bins] = framingOf(call);
    const auto signal = call.in<float>(unary::input);
    const auto window = call.optionalFloats(slot::window);
    const auto result = call.out<float>();
    call.interpreter().spend(workPerElement / 8 * static_cast<double>(result.size()) *
                             static_cast<double>(frames.size));
    std::vector<std::complex<double>> turns(result.empty() ? 0 : static_cast<std::size_t>(frames.size));
    for (Dim index = 0; index < std::ssize(turns); ++index)
        turns[index] =
            std::polar(1.0, -2 * std::numbers::pi * static_cast<double>(index) / static_cast<double>(frames.size));

    for (Dim place = 0; 2 * place < std::ssize(result); ++place) {
        const Dim frame = place / bins;
        const float* samples =
            &signal[frame / frames.steps * call.shape(unary::input)[1] + frames.position(frame % frames.steps, 0)];
        std::complex<double> sum;
        for (Dim index = 0; index < frames.size; ++index)
            sum += turns[index * (place % bins) % frames.size] *
                   (double{samples[index]} * (window.empty() ? 1 : window[index]));
        result[2 * place] = static_cast<float>(sum.real());
        result[2 * place + 1] = static_cast<float>(sum.imag());
    }
}

} // namespace

void addLayers(KernelTable& table) {
    table.add(ElementType::Float32, {
                                        {Op::OnnxConv, convolveImages},
                                        {Op::OnnxConvTranspose, spreadImages},
                                        {Op::OnnxAveragePool, poolMeans},
                                        {Op::OnnxMatMul, multiplyTensors},
                                        {Op::OnnxGemm, multiplyAndAdd},
                                        {Op::OnnxAttention, attend},
                                        {Op::OnnxSTFT, transformFrames},
                                    });
    table.addForAnyElement({{Op::OnnxMaxPool, poolLargest}});
}

} // namespace gs::kernels::onnx
