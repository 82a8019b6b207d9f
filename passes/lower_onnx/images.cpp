// ONNX's images have their channels first. So each of these operators gets a Transpose before it and one behind.
#include "passes/common/images.h"
#include "passes/common/weights.h"
#include "passes/lower_onnx/lowering.h"

#include <algorithm>
#include <numbers>

namespace gs::passes::onnx {
namespace {

constexpr std::size_t imageRank = 4;

/// A sequence is an image of one row.
Window2D inTwoAxes(const std::vector<Window>& windows) {
    if (windows.size() > 2)
        decline("its image has {} axes, which is more than is lowered", windows.size());
    return {windows.size() == 1 ? Window{.steps = 1} : windows[0], windows.back()};
}

/// Under SAME_UPPER, the padding need not be known.
bool padsLikeSame(const Window& window, Dim extent, bool isSameUpper) {
    const Window same = slide(extent, window, Padding::Same);
    if (extent == dynamicDim)
        return isSameUpper || (window.stride == 1 && same.paddingBefore == window.paddingBefore &&
                               same.paddingAfter == window.paddingAfter);
    return same.steps == window.steps && same.paddingBefore == window.paddingBefore;
}

/// These are the margins that the windows reach into, and no more.
std::vector<Margin> marginsUnder(const Window2D& window, const Shape& image) {
    const auto along = [](const Window& one, Dim extent) {
        const bool isKnown = extent != dynamicDim;
        return Margin{one.paddingBefore, isKnown
                                             ? std::max<Dim>(one.position(one.steps - 1, one.size - 1) + 1 - extent, 0)
                                             : one.paddingAfter};
    };
    return {{}, along(window.rows, image[1]), along(window.columns, image[2]), {}};
}

bool hasAutoPad(Emitter& emit, AutoPad mode) {
    return !emit.node.is(Op::OnnxConvTranspose) && find(*emit.node, key::autoPad) == mode;
}

bool padsLikeSame(Emitter& emit, const Window2D& window, const Shape& image) {
    const bool isSameUpper = hasAutoPad(emit, AutoPad::SameUpper);
    return padsLikeSame(window.rows, image[1], isSameUpper) && padsLikeSame(window.columns, image[2], isSameUpper);
}

/// TFLite's operators pad as SAME does or not at all, so any other padding is an operator of its own.
Draft draftSliding(Emitter& emit, Op op, ValueRef image, const Window2D& window, bool mayUseSame,
                   ValueRef filler = {}) {
    const Shape& shape = image.shape();
    const std::vector<Margin> margins = marginsUnder(window, shape);
    const bool isKnown = hasKnownPadding(window.rows) && hasKnownPadding(window.columns);
    const bool isAutomatic = hasAutoPad(emit, AutoPad::SameUpper) || hasAutoPad(emit, AutoPad::SameLower);
    const bool pads = margins != std::vector<Margin>(imageRank) || (isAutomatic && !isKnown);
    const bool isSame = pads && mayUseSame && padsLikeSame(emit, window, shape) && !sameWouldMislead(op, window, shape);
    if (!isSame && !isKnown && (isAutomatic || find(*emit.node, key::ceilMode).value_or(false)))
        declineUnlessFixed("the size of its image");
    return Draft(op, {isSame ? image : emit.padded(image, margins, filler)})
        .set(attr::padding, isSame ? Padding::Same : Padding::Valid)
        .set(attr::strideH, window.rows.stride)
        .set(attr::strideW, window.columns.stride);
}

/// The result is [outputs, inputs, rows, columns].
ValueRef filterOf(Emitter& emit) {
    const ValueRef filter = emit[conv2d::filter];
    if (!filter.hasStaticShape() || sizeOf(filter.shape()) == 0)
        declineUnlessFixed("the shape of its filter");
    return filter.shape().size() < imageRank ? emit.withUnitAxes(filter, {2}) : filter;
}

ValueRef convolve(Emitter& emit, ValueRef image, ValueRef filter, Dim groups, const Window2D& window, ValueRef bias) {
    const Dim outputs = filter.shape()[0];
    const bool isDepthwise = groups > 1 && filter.shape()[1] == 1;
    Draft draft = draftSliding(emit, isDepthwise ? Op::DepthwiseConv2D : Op::Conv2D, image, window, true);
    draft
        .set(conv2d::filter,
             emit.transposed(filter, isDepthwise ? Permutation{1, 2, 3, 0} : channelsLastOfRank(imageRank)))
        .set(conv2d::bias, bias ? bias : emit.floats("bias", {outputs}, Floats(static_cast<std::size_t>(outputs))))
        .set(attr::dilationH, window.rows.dilation)
        .set(attr::dilationW, window.columns.dilation);
    return emit.add(isDepthwise ? draft.set(attr::depthMultiplier, outputs / groups) : draft);
}

/// This puts zeros behind each row or column, so that they lie a stride apart.
ValueRef spreadOut(Emitter& emit, ValueRef image, std::size_t axis, Dim stride) {
    if (stride == 1)
        return image;
    Extents extents = emit.extentsOf(image);
    extents[axis] = emit.times(extents[axis], stride);
    std::vector<Margin> margins(imageRank + 1);
    margins[axis + 1].after = stride - 1;
    return emit.reshaped(emit.padded(emit.withUnitAxes(image, {static_cast<Dim>(axis) + 1}), margins), extents);
}

/// TRANSPOSE_CONV has neither groups nor dilation. But a convolution of the spread image with the mirrored filter does
/// the same.
ValueRef convolveSpread(Emitter& emit, ValueRef image, const Window2D& window) {
    const Dim groups = emit[key::group];
    const Shape shape = filterOf(emit).shape();
    Ints mirrored = identityOfRank(static_cast<std::size_t>(shape[2] * shape[3]));
    std::ranges::reverse(mirrored);
    ValueRef filter = emit.reshaped(filterOf(emit), Shape{groups, shape[0] / groups, shape[1], std::ssize(mirrored)});
    filter = emit.transposed(emit.picked(filter, 3, mirrored), {0, 2, 1, 3});
    filter = emit.reshaped(filter, Shape{groups * shape[1], shape[0] / groups, shape[2], shape[3]});

    std::vector<Margin> margins(imageRank);
    for (std::size_t axis = 1; const Window& one : {window.rows, window.columns}) {
        image = spreadOut(emit, image, axis, one.stride);
        margins[axis++] = {reachOf(one) - 1 - one.paddingBefore, reachOf(one) - one.stride - one.paddingAfter};
    }
    image = emit.padded(image, margins);
    const auto plain = [](const Window& one, Dim extent) {
        return slide(extent, {one.size, 1, one.dilation}, Padding::Valid);
    };
    return convolve(emit, image, filter, groups,
                    {plain(window.rows, image.shape()[1]), plain(window.columns, image.shape()[2])},
                    emit[conv2d::bias]);
}

/// The result of TRANSPOSE_CONV is cropped as SAME would pad it, or else afterwards.
ValueRef convolveTransposed(Emitter& emit, ValueRef image, const Window2D& window) {
    const auto isLikeSame = [](const Window& one) {
        const Dim cropped = one.size - one.stride;
        return cropped >= 0 && one.paddingBefore == cropped / 2 && one.paddingAfter == cropped - cropped / 2;
    };
    const bool isSame = isLikeSame(window.rows) && isLikeSame(window.columns);
    const ValueRef filter = emit.transposed(filterOf(emit), {1, 2, 3, 0});
    Extents extents = emit.extentsOf(image);
    extents.back() = filter.shape()[0];
    std::vector<Margin> crops(imageRank);
    for (std::size_t axis = 1; const Window& one : {window.rows, window.columns}) {
        const Dim overhang = isSame ? 0 : one.size - one.stride + std::max<Dim>(-one.paddingAfter, 0);
        extents[axis] = emit.plus(emit.times(extents[axis], one.stride), overhang);
        crops[axis++] = isSame ? Margin() : Margin{-one.paddingBefore, -std::max<Dim>(one.paddingAfter, 0)};
    }
    const Draft draft = Draft(Op::TransposeConv, {emit.vectorOf(extents), filter, image})
                            .set(transposeConv::bias, emit[conv2d::bias])
                            .set(attr::padding, isSame ? Padding::Same : Padding::Valid)
                            .set(attr::strideH, window.rows.stride)
                            .set(attr::strideW, window.columns.stride);
    return emit.padded(emit.add(draft, shapeWith(extents)), crops);
}

/// The result has the part of each window that is counted, by which an average over the whole window must be divided.
Floats countedPartsAlong(const Node& pool, const Window& window, Dim extent) {
    Floats parts;
    for (Dim step = 0; step < window.steps; ++step)
        parts.push_back(static_cast<float>(std::max<Dim>(countedTapsAt(pool, window, extent, step), 1)) /
                        static_cast<float>(window.size));
    return parts;
}

ValueRef correctAverages(Emitter& emit, ValueRef averages, const Window2D& window, const Shape& image) {
    if (image[1] == dynamicDim || image[2] == dynamicDim) {
        if (!emit[key::countsPadding] && marginsUnder(window, image) != std::vector<Margin>(imageRank))
            declineUnlessFixed("the size of its image");
        return averages;
    }
    orDecline(emit.builder.affords(0, static_cast<double>(window.rows.steps * window.columns.steps) * sizeof(float)));
    const Floats columns = countedPartsAlong(*emit.node, window.columns, image[2]);
    Floats factors;
    for (const float ofRows : countedPartsAlong(*emit.node, window.rows, image[1]))
        for (const float ofColumns : columns)
            factors.push_back(1 / (ofRows * ofColumns));
    if (std::ranges::count(factors, 1.0F) == std::ssize(factors))
        return averages;
    return emit.apply(Op::Mul, averages,
                      emit.floats("counts", {1, window.rows.steps, window.columns.steps, 1}, std::move(factors)));
}

ValueRef pool(Emitter& emit, ValueRef image, const Window2D& window) {
    if (window.rows.dilation * window.columns.dilation != 1)
        decline("it is dilated, which no pool of TFLite's is");
    const bool isAverage = emit.node.is(Op::OnnxAveragePool);
    // SAME never counts the padding.
    const bool mayUseSame = !isAverage || !emit[key::countsPadding];
    const ValueRef filler =
        isAverage ? ValueRef() : emit.builder.floats("lowest", {}, {std::numeric_limits<float>::lowest()});
    Draft draft = draftSliding(emit, isAverage ? Op::AveragePool2D : Op::MaxPool2D, image, window, mayUseSame, filler);
    const ValueRef result =
        emit.add(draft.set(attr::filterH, window.rows.size).set(attr::filterW, window.columns.size));
    const bool hasCountedPadding = isAverage && result.producer()[attr::padding] == Padding::Valid;
    return hasCountedPadding ? correctAverages(emit, result, window, image.shape()) : result;
}

/// The result is [batch, frames, rows, columns, channels].
ValueRef volumeOf(Emitter& emit) {
    if (!isStatic(Shape(emit.input().shape().begin() + 1, emit.input().shape().end())))
        declineUnlessFixed("the size of its image");
    return toChannelsLast(emit, emit.input());
}

/// The layer takes the frames of all volumes as one batch of images.
template <class Layer>
ValueRef frameByFrame(Emitter& emit, ValueRef volume, Layer layer) {
    const Shape& shape = volume.shape();
    const Shape frames{productOf(shape[0], shape[1]), shape[2], shape[3], shape[4]};
    const ValueRef result = layer(emit.reshaped(volume, frames));
    return emit.reshaped(result, Shape{shape[0], shape[1], result.shape()[1], result.shape()[2], result.shape()[3]});
}

/// Few runtimes have a convolution of three axes, but it is a sum of one of two for each frame of its filter.
ValueRef convolveVolume(Emitter& emit, const std::vector<Window>& windows) {
    const Window& along = windows[0];
    std::vector<Margin> margins(imageRank + 1);
    margins[1] = {along.paddingBefore, along.paddingAfter};
    const ValueRef volume = emit.padded(volumeOf(emit), margins);
    std::vector<Stride> strides(margins.size());
    std::ranges::transform(volume.shape(), strides.begin(), [](Dim size) { return Stride{0, 1, size}; });
    orDecline(emit.builder.affords(static_cast<double>(along.size) * imageRank));
    ValueRef sum;
    for (Dim tap = 0; tap < along.size; ++tap) {
        strides[1] = {tap * along.dilation, along.stride, along.steps};
        const ValueRef filter = emit.withoutAxes(emit.sliced(filterOf(emit), firstImageAxis, tap, 1), {firstImageAxis});
        const ValueRef term = frameByFrame(emit, emit.sliced(volume, strides), [&](ValueRef frames) {
            return convolve(emit, frames, filter, emit[key::group], {windows[1], windows[2]},
                            sum ? ValueRef() : emit[conv2d::bias]);
        });
        sum = sum ? emit.apply(Op::Add, sum, term) : term;
    }
    return sum;
}

/// Each frame is pooled, and then the frames are, as the rows of an image.
ValueRef poolVolume(Emitter& emit, const std::vector<Window>& windows) {
    const ValueRef volume = frameByFrame(emit, volumeOf(emit), [&](ValueRef frames) {
        return pool(emit, frames, {windows[1], windows[2]});
    });
    Shape shape = volume.shape();
    const Dim pixels = shape[2] * shape[3];
    const ValueRef rows = emit.reshaped(volume, Shape{shape[0], shape[1], pixels, shape[4]});
    shape[1] = windows[0].steps;
    return emit.reshaped(pool(emit, rows, {windows[0], {.steps = pixels}}), shape);
}

} // namespace

ValueRef toChannelsLast(Emitter& emit, ValueRef image) {
    image = emit.turned(image, channelsLastOfRank(image.shape().size()));
    return image.shape().size() < imageRank ? emit.withUnitAxes(image, {1}) : image;
}

ValueRef toChannelsFirst(Emitter& emit, ValueRef image, std::size_t rank) {
    return emit.transposed(rank < imageRank ? emit.withoutAxes(image, {1}) : image,
                           inverseOf(channelsLastOfRank(rank)));
}

ValueRef convolution(Emitter& emit) {
    const std::vector<Window> windows = windowsOf(emit.operation);
    const ValueRef result = windows.size() == 3 ? convolveVolume(emit, windows)
                                                : convolve(emit, toChannelsLast(emit, emit.input()), filterOf(emit),
                                                           emit[key::group], inTwoAxes(windows), emit[conv2d::bias]);
    return toChannelsFirst(emit, result, emit.input().shape().size());
}

ValueRef transposedConvolution(Emitter& emit) {
    const Window2D window = inTwoAxes(transposedWindowsOf(emit.operation));
    const auto isPlain = [](const Window& one) { return one.dilation == 1 && -one.paddingAfter < one.stride; };
    const bool hasOperator = emit[key::group] == 1 && isPlain(window.rows) && isPlain(window.columns);
    const ValueRef result =
        (hasOperator ? convolveTransposed : convolveSpread)(emit, toChannelsLast(emit, emit.input()), window);
    return toChannelsFirst(emit, result, emit.input().shape().size());
}

ValueRef pooling(Emitter& emit) {
    const std::vector<Window> windows = windowsOf(emit.operation);
    const ValueRef result = windows.size() == 3 ? poolVolume(emit, windows)
                                                : pool(emit, toChannelsLast(emit, emit.input()), inTwoAxes(windows));
    return toChannelsFirst(emit, result, emit.input().shape().size());
}

ValueRef localResponse(Emitter& emit) {
    const Dim size = emit[key::size];
    const std::size_t rank = emit.input().shape().size();
    if (size % 2 != 1 || (rank != 3 && rank != imageRank))
        decline("TFLite normalizes only images, and only over an odd number of channels");
    const Draft draft = Draft(Op::LocalResponseNormalization, {toChannelsLast(emit, emit.input())})
                            .set(attr::radius, size / 2)
                            .set(attr::bias, emit[attr::bias])
                            .set(attr::alpha, emit[attr::alpha] / static_cast<float>(size))
                            .set(attr::beta, emit[attr::beta]);
    return toChannelsFirst(emit, emit.add(draft), rank);
}

ValueRef blockRegrouping(Emitter& emit) {
    const Dim block = emit[key::blockSize];
    ValueRef image = toChannelsLast(emit, emit.input());
    const bool toSpace = emit.node.is(Op::OnnxDepthToSpace);
    if (toSpace && emit[key::blockOrder] == BlockOrder::DepthFirst) {
        // TFLite has the other order only. The cleanup puts such a shuffle into the layer before it.
        const Extents extents = emit.extentsOf(image);
        if (extents.back().computed)
            declineUnlessFixed("the number of its channels");
        const Extents grouped{extents[0], extents[1], extents[2], extents[3].size / (block * block), block * block};
        image = emit.reshaped(emit.transposed(emit.reshaped(image, grouped), lastTwoSwapped(grouped.size())), extents);
    }
    const Draft draft = Draft(toSpace ? Op::DepthToSpace : Op::SpaceToDepth, {image}).set(attr::blockSize, block);
    return toChannelsFirst(emit, emit.add(draft), imageRank);
}

/// A convolution has a filter for the real and one for the imaginary part of each frequency.
ValueRef shortTimeSpectrum(Emitter& emit) {
    const auto [frames, bins] = framingOf(emit.operation);
    orDecline(
        emit.builder.affords(0, 2 * static_cast<double>(bins) * static_cast<double>(frames.size) * sizeof(float)));
    const ValueRef window = emit[slot::window];
    if (window && (!window.isConstant() || window.element() != ElementType::Float32))
        decline("its window is not a constant");
    Floats waves;
    for (Dim row = 0; row < 2 * bins; ++row) {
        for (Dim index = 0; index < frames.size; ++index) {
            const double angle = -2 * std::numbers::pi * static_cast<double>(row / 2 * index % frames.size) /
                                 static_cast<double>(frames.size);
            const double weight =
                window ? window->data->load<float>(static_cast<std::size_t>(index) * sizeof(float)) : 1;
            waves.push_back(static_cast<float>(weight * (row % 2 == 0 ? std::cos(angle) : std::sin(angle))));
        }
    }
    const Extents signal = emit.extentsOf(emit.input());
    const ValueRef filter = emit.floats("waves", {2 * bins, 1, 1, frames.size}, std::move(waves));
    const ValueRef spectra = convolve(emit, emit.reshaped(emit.input(), Extents{signal[0], 1, signal[1], 1}), filter, 1,
                                      {{.steps = 1}, frames}, {});
    return emit.reshaped(spectra, Extents{signal[0], emit.extentOf(spectra, 2), bins, 2});
}

} // namespace gs::passes::onnx
