// A Resize becomes one of TFLite's where that takes the same pixels. Otherwise each axis is picked from, or multiplied.
// A GridSample picks the pixels around each point, and mixes them.
#include "core/ops/onnx/resampling.h"
#include "passes/lower_onnx/lowering.h"

#include <algorithm>

namespace gs::passes::onnx {
namespace {

/// A Mode is a choice of TFLite's two flags, and what that is in ONNX's terms.
struct ResizeMode {
    bool alignsCorners;
    bool hasHalfPixels;
    Coordinates coordinates;
    Rounding rounding;
};

constexpr auto resizeModes = std::to_array<ResizeMode>({
    {false, false, Coordinates::Asymmetric, Rounding::Down},
    {false, true, Coordinates::HalfPixel, Rounding::HalfUp},
    {true, false, Coordinates::AlignCorners, Rounding::HalfUp},
});

/// TFLite multiplies where ONNX divides, and so may round otherwise where a position is nearly whole.
Dim nearestInTfLite(const ResizeMode& mode, const Stretch& stretch, Dim position) {
    const Dim ends = mode.alignsCorners && stretch.to > 1 ? 1 : 0;
    const float scale = static_cast<float>(stretch.from - ends) / static_cast<float>(stretch.to - ends);
    const float place = (static_cast<float>(position) + (mode.hasHalfPixels ? 0.5F : 0)) * scale;
    return std::min(static_cast<Dim>(mode.alignsCorners ? std::round(place) : std::floor(place)), stretch.from - 1);
}

/// A linear filter has all its weight at this place, on average.
double centreOf(const std::vector<Tap>& taps) {
    double centre = 0;
    for (const Tap tap : taps)
        centre += double{tap.weight} * static_cast<double>(tap.index);
    return centre;
}

bool takesSamePixels(const Resampling& how, const ResizeMode& mode, const Stretch& stretch) {
    constexpr double slack = 1e-6;
    const Stretch bySizes{stretch.from, stretch.to, static_cast<float>(stretch.to) / static_cast<float>(stretch.from)};
    for (Dim position = 0; position < stretch.to; ++position) {
        const double own =
            stretch.changesNothing() ? static_cast<double>(position) : centreOf(tapsAt(how, stretch, position));
        const double theirs = how.interpolation == Interpolation::Nearest
                                  ? static_cast<double>(nearestInTfLite(mode, stretch, position))
                                  : centreOf(tapsAt({Interpolation::Linear, mode.coordinates}, bySizes, position));
        if (std::abs(own - theirs) > slack * (1 + own))
            return false;
    }
    return true;
}

/// Without the sizes, only what holds for any size counts.
bool alwaysTakesSamePixels(const Resampling& how, const ResizeMode& mode, const Stretch& stretch) {
    if (stretch.scale >= 1 && stretch.scale == std::trunc(stretch.scale) &&
        how.coordinates != Coordinates::AlignCorners) {
        constexpr Dim sample = 5;
        return takesSamePixels(how, mode, {sample, sample * static_cast<Dim>(stretch.scale), stretch.scale});
    }
    const bool isBySizes = std::isnan(stretch.scale) || how.coordinates == Coordinates::AlignCorners;
    return isBySizes && how.coordinates == mode.coordinates &&
           (how.interpolation == Interpolation::Linear || how.rounding == mode.rounding);
}

/// An AxisResize is a stretch whose sizes the model may compute.
struct AxisResize {
    Stretch stretch;
    Extent to;

    bool isFixed() const { return stretch.from != dynamicDim && stretch.to != dynamicDim; }
};

/// A size that is read off the input's own axis leaves that as it is.
std::vector<AxisResize> computedResizesOf(Emitter& emit) {
    const ValueRef sizes = emit[slot::resultSizes];
    const Shape& shape = emit.input().shape();
    if (!sizes || sizes.shape() != Shape{std::ssize(shape)} || emit[key::aspect] != Aspect::Stretch)
        declineUnlessFixed("its scales");
    const Extents extents = emit.extentsIn(sizes);
    const std::vector<Dimension> traced = *traceDimensions(sizes, emit.builder);
    std::vector<AxisResize> resizes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        const Dim to = extents[axis].size;
        const bool stays =
            to == dynamicDim ? traced[axis].of == emit.input().id() && traced[axis].axis == axis : to == shape[axis];
        const bool isFixed = to != dynamicDim && shape[axis] != dynamicDim;
        const float scale = stays ? 1 : isFixed ? static_cast<float>(to) / static_cast<float>(shape[axis]) : NAN;
        resizes.push_back({{shape[axis], to, scale}, extents[axis]});
    }
    return resizes;
}

std::vector<AxisResize> resizesOf(Emitter& emit) {
    const auto stretches = ifKnown([&] { return stretchesOf(emit.operation); });
    if (!stretches)
        return computedResizesOf(emit);
    std::vector<AxisResize> resizes;
    for (const Stretch& stretch : *stretches) {
        if (stretch.to == dynamicDim && stretch.scale != std::trunc(stretch.scale))
            declineUnlessFixed("the size of its image");
        const bool isComputed = stretch.to == dynamicDim;
        resizes.push_back({stretch, isComputed ? emit.times(emit.extentOf(emit.input(), resizes.size()),
                                                            static_cast<Dim>(stretch.scale))
                                               : stretch.to});
    }
    return resizes;
}

/// The result is absent unless only the rows and the columns change, and as one of TFLite's modes has it.
ValueRef resizeAsImage(Emitter& emit, const Resampling& how, std::vector<AxisResize> resizes) {
    const std::size_t rank = resizes.size();
    const auto stays = [&](std::size_t axis) { return resizes[axis].stretch.changesNothing(); };
    const bool filters =
        how.antialias && std::ranges::any_of(resizes, [](const AxisResize& one) { return !(one.stretch.scale >= 1); });
    if ((rank != 3 && rank != 4) || !stays(0) || how.interpolation == Interpolation::Cubic || filters)
        return {};
    const bool hasChannelsFirst = stays(channelAxis);
    if (!hasChannelsFirst && (rank == 3 || !stays(3)))
        return {};
    const AxisResize rows = rank == 3 ? AxisResize{{}, 1} : resizes[hasChannelsFirst ? 2 : 1];
    const AxisResize columns = resizes[hasChannelsFirst ? rank - 1 : 2];
    const auto mode = std::ranges::find_if(resizeModes, [&](const ResizeMode& one) {
        return std::ranges::all_of(std::array{rows, columns}, [&](const AxisResize& axis) {
            return (axis.isFixed() ? takesSamePixels : alwaysTakesSamePixels)(how, one, axis.stretch);
        });
    });
    if (mode == resizeModes.end())
        return {};

    const ValueRef image = hasChannelsFirst ? toChannelsLast(emit, emit.input()) : emit.input();
    const Op op = how.interpolation == Interpolation::Nearest ? Op::ResizeNearestNeighbor : Op::ResizeBilinear;
    const Draft draft = Draft(op, {image, emit.vectorOf({rows.to, columns.to})})
                            .set(attr::alignCorners, mode->alignsCorners)
                            .set(attr::halfPixelCenters, mode->hasHalfPixels);
    const ValueRef resized = emit.add(draft, Shape{image.shape()[0], rows.to.size, columns.to.size, image.shape()[3]});
    return hasChannelsFirst ? toChannelsFirst(emit, resized, rank) : resized;
}

ValueRef resizeAlong(Emitter& emit, ValueRef x, std::size_t axis, const Resampling& how, const Stretch& stretch) {
    const Dim numbers = how.interpolation == Interpolation::Nearest ? stretch.to : stretch.to * stretch.from;
    orDecline(emit.builder.affords(0, static_cast<double>(numbers) * sizeof(float)));
    if (how.interpolation == Interpolation::Nearest) {
        Ints positions;
        while (std::ssize(positions) < stretch.to)
            positions.push_back(tapsAt(how, stretch, std::ssize(positions))[0].index);
        return emit.picked(x, axis, positions);
    }
    Floats weights(static_cast<std::size_t>(numbers));
    for (Dim position = 0; position < stretch.to; ++position)
        for (const Tap tap : tapsAt(how, stretch, position))
            weights[position * stretch.from + tap.index] = tap.weight;
    Permutation order = identityOfRank(x.shape().size());
    std::swap(order[axis], order.back());
    const Draft mixing(Op::FullyConnected, {emit.transposed(x, order),
                                            emit.floats("shares", {stretch.to, stretch.from}, std::move(weights))});
    return emit.transposed(emit.add(Draft(mixing).set(attr::keepNumDims, true)), order);
}

/// These are the pixels before and behind the points of a grid along one axis, and how far the points are between them.
struct Neighbours {
    ValueRef before, behind, share;
};

/// Under `margin`, the image has one pixel of zeros around it, which stands for all that is outside.
Neighbours neighboursAlong(Emitter& emit, Dim coordinate, Dim size, Dim margin) {
    const auto extent = static_cast<double>(size);
    ValueRef place = emit.apply(Op::Add, emit.sliced(emit[slot::grid], 3, coordinate, 1), 1);
    place = emit[attr::alignCorners] ? emit.scaled(emit.scaled(place, 0.5), extent - 1)
                                     : emit.scaled(emit.apply(Op::Sub, emit.scaled(place, extent), 1), 0.5);
    const auto last = static_cast<double>(size - 1 + margin);
    place = emit.apply(Op::Minimum, emit.apply(Op::Maximum, place, static_cast<double>(-margin)), last);
    const auto indexOf = [&](ValueRef pixel) {
        const ValueRef shifted = margin == 0 ? pixel : emit.apply(Op::Add, pixel, 1);
        return emit.withoutAxes(emit.cast(shifted, ElementType::Int32), {3});
    };
    if (emit[key::interpolation] == Interpolation::Nearest)
        return {indexOf(emit.apply(Op::Round, place))};
    const ValueRef before = emit.apply(Op::Floor, place);
    const ValueRef behind = emit.apply(Op::Minimum, emit.apply(Op::Add, before, 1), last);
    return {indexOf(before), indexOf(behind), emit.apply(Op::Sub, place, before)};
}

/// `pick` gives the pixels at some indices.
template <class Pick>
ValueRef mixed(Emitter& emit, const Neighbours& neighbours, Pick pick) {
    const ValueRef before = pick(neighbours.before);
    if (!neighbours.share)
        return before;
    const ValueRef behind = emit.apply(Op::Mul, pick(neighbours.behind), neighbours.share);
    const ValueRef rest = emit.apply(Op::Sub, emit.number(1), neighbours.share);
    return emit.apply(Op::Add, emit.apply(Op::Mul, before, rest), behind);
}

} // namespace

ValueRef gridSampling(Emitter& emit) {
    const Shape shape = emit.input().shape();
    if (shape.size() != 4 || emit[key::interpolation] == Interpolation::Cubic)
        decline("it is lowered only for images of two axes, and not if it is cubic");
    if (shape[2] < 1 || shape[3] < 1)
        declineUnlessFixed("the size of its image");
    const Dim margin = emit[key::outside] == Outside::Zeros ? 1 : 0;
    const Dim width = shape[3] + 2 * margin;
    const ValueRef image =
        emit.padded(toChannelsLast(emit, emit.input()), {{}, {margin, margin}, {margin, margin}, {}});
    const ValueRef pixels = emit.reshaped(
        image, Extents{emit.extentOf(image, 0), (shape[2] + 2 * margin) * width, emit.extentOf(image, 3)});
    const Neighbours columns = neighboursAlong(emit, 0, shape[3], margin);
    const ValueRef result = mixed(emit, neighboursAlong(emit, 1, shape[2], margin), [&](ValueRef row) {
        const ValueRef start = emit.apply(Op::Mul, row, static_cast<double>(width));
        return mixed(emit, columns, [&](ValueRef column) {
            const Draft draft(Op::Gather, {pixels, emit.apply(Op::Add, start, column)});
            return emit.add(Draft(draft).set(attr::axis, 1).set(attr::batchDims, 1));
        });
    });
    return toChannelsFirst(emit, result, shape.size());
}

ValueRef resizing(Emitter& emit) {
    const Resampling how = Resampling::of(*emit.node);
    const std::vector<AxisResize> resizes = resizesOf(emit);
    ValueRef x = emit.input();
    for (const AxisResize& one : resizes)
        if (one.stretch.to == 0 || one.stretch.to > Dim{1} << 24)
            decline("its result has a dimension of {}", one.stretch.to);
    if (std::ranges::all_of(resizes, [](const AxisResize& one) { return one.stretch.changesNothing(); }))
        return x;
    if (const ValueRef image = resizeAsImage(emit, how, resizes))
        return image;
    for (std::size_t axis = 0; axis < resizes.size(); ++axis) {
        if (resizes[axis].stretch.changesNothing())
            continue;
        if (!resizes[axis].isFixed())
            declineUnlessFixed("the size of its image");
        x = resizeAlong(emit, x, axis, how, resizes[axis].stretch);
    }
    return x;
}

} // namespace gs::passes::onnx
