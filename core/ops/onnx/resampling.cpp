#include "core/ops/onnx/resampling.h"

#include "core/base/words.h"
#include "core/ops/permutation.h"

#include <algorithm>
#include <cmath>

namespace gs::onnx {
namespace {

bool hasOldForm(const Node& node) {
    constexpr std::int32_t firstOpsetWithModes = 11;
    return node.op == Op::OnnxUpsample || opsetOf(node) < firstOpsetWithModes;
}

/// Files leave an operand out by giving it no elements.
bool holdsAny(const Operation& op, Slot operand) {
    return op.has(operand) && sizeOf(op.shape(operand)) != 0;
}

Floats scalesOf(const Operation& op) {
    const Slot operand(hasOldForm(op.node()) ? 1 : 2);
    if (!holdsAny(op, operand))
        return find(op.node(), key::scales).value_or(Floats());
    if (op.element(operand) != ElementType::Float32)
        fail("its scales must be f32");
    const Bytes& data = op.data(operand);
    return data.elements<float>(static_cast<std::size_t>(sizeOf(op.shape(operand))));
}

Dim wholeSizeOf(float size) {
    if (!(size >= 0 && size < 0x1p31F))
        fail("its result would have a dimension of {}", size);
    return static_cast<Dim>(size);
}

void keepAspect(std::vector<Stretch>& stretches, const Ints& axes, Aspect aspect) {
    float scale = stretches[axes.at(0)].scale;
    for (const Dim axis : axes) {
        if (stretches[axis].from == dynamicDim)
            failNotKnownYet();
        scale = aspect == Aspect::NotLarger ? std::min(scale, stretches[axis].scale)
                                            : std::max(scale, stretches[axis].scale);
    }
    for (const Dim axis : axes) {
        const Dim from = stretches[axis].from;
        stretches[axis] = {from, wholeSizeOf(std::round(scale * static_cast<float>(from))), scale};
    }
}

/// This is where a position of the result lies in the input.
float sourceOf(Coordinates coordinates, const Stretch& stretch, Dim position) {
    const auto place = static_cast<float>(position);
    const auto from = static_cast<float>(stretch.from);
    const auto to = static_cast<float>(stretch.to);
    const float centred = (place + 0.5F) / stretch.scale - 0.5F;
    switch (coordinates) {
    case Coordinates::HalfPixelSymmetric: return centred + from / 2 * (1 - to / (stretch.scale * from));
    case Coordinates::PytorchHalfPixel: return stretch.to > 1 ? centred : 0;
    case Coordinates::AlignCorners: return stretch.to > 1 ? place * (from - 1) / (to - 1) : 0;
    case Coordinates::Asymmetric: return place / stretch.scale;
    case Coordinates::HalfPixelForNearest: return (place + 0.5F) / stretch.scale;
    default: return centred;
    }
}

float roundedBy(Rounding rounding, float place) {
    switch (rounding) {
    case Rounding::HalfUp: return std::floor(place + 0.5F);
    case Rounding::Down: return std::floor(place);
    case Rounding::Up: return std::ceil(place);
    default: return std::ceil(place - 0.5F);
    }
}

/// The cubic is that of Keys, "Cubic convolution interpolation for digital image processing", 1981.
double weightAt(const Resampling& how, double distance) {
    if (how.interpolation != Interpolation::Cubic)
        return std::max(1 - distance, 0.0);
    const double a = how.cubicCoefficient;
    if (distance <= 1)
        return ((a + 2) * distance - (a + 3)) * distance * distance + 1;
    return distance < 2 ? a * (((distance - 5) * distance + 8) * distance - 4) : 0;
}

} // namespace

Resampling Resampling::of(const Node& node) {
    Interpolation interpolation = get(node, key::interpolation);
    if (interpolation == Interpolation::Bilinear)
        interpolation = Interpolation::Linear;
    if (hasOldForm(node))
        return {interpolation};
    return {interpolation,
            get(node, key::coordinates),
            get(node, key::rounding),
            get(node, key::antialias),
            get(node, key::excludesOutside),
            get(node, key::cubicCoefficient)};
}

std::vector<Stretch> stretchesOf(const Operation& op) {
    const Shape& shape = op.shape(resize::input);
    Ints axes = find(op.node(), key::axes).value_or(Ints());
    axes = axes.empty() ? identityOfRank(shape.size()) : axes;
    const bool hasSizes = holdsAny(op, slot::resultSizes);
    const Ints sizes = hasSizes ? op.integers(slot::resultSizes) : Ints();
    const Floats scales = hasSizes ? Floats() : scalesOf(op);
    if (sizes.size() + scales.size() != axes.size())
        fail("it needs {}, or as many sizes", formatCount(axes.size(), "scale"));

    std::vector<Stretch> stretches(shape.size());
    std::ranges::transform(shape, stretches.begin(), [](Dim size) { return Stretch{size, size}; });
    for (std::size_t entry = 0; entry < axes.size(); ++entry) {
        axes[entry] = static_cast<Dim>(axisIn(axes[entry], shape.size()));
        Stretch& stretch = stretches[axes[entry]];
        const float from = stretch.from == dynamicDim ? NAN : static_cast<float>(stretch.from);
        if (hasSizes) {
            stretch.to = atLeast(0, sizes[entry], "a size");
            stretch.scale = stretch.to == stretch.from ? 1 : static_cast<float>(stretch.to) / from;
        } else if (scales[entry] > 0) {
            stretch.scale = scales[entry];
            stretch.to = stretch.from == dynamicDim ? dynamicDim : wholeSizeOf(from * stretch.scale);
        } else {
            fail("it has the scale {}", scales[entry]);
        }
        if (stretch.from == 0 && stretch.to != 0)
            fail("its input is empty");
    }
    if (hasSizes && op[key::aspect] != Aspect::Stretch)
        keepAspect(stretches, axes, op[key::aspect]);
    return stretches;
}

std::vector<Tap> tapsAt(const Resampling& how, const Stretch& stretch, Dim position) {
    const float place = sourceOf(how.coordinates, stretch, position);
    const auto inside = [&](Dim index) { return std::clamp<Dim>(index, 0, stretch.from - 1); };
    if (how.interpolation == Interpolation::Nearest) {
        const Rounding rounding = how.rounding.value_or(stretch.scale < 1 ? Rounding::Up : Rounding::Down);
        return {{inside(static_cast<Dim>(roundedBy(rounding, place)))}};
    }

    // Against aliasing, the filter grows as the axis shrinks.
    const double narrowing = how.antialias ? std::min(stretch.scale, 1.0F) : 1;
    const double radius = (how.interpolation == Interpolation::Cubic ? 2 : 1) / narrowing;
    std::vector<Tap> taps;
    double total = 0;
    for (auto index = static_cast<Dim>(std::ceil(place - radius)); static_cast<double>(index) < place + radius;
         ++index) {
        const double weight = weightAt(how, std::abs(static_cast<double>(index) - place) * narrowing);
        if (weight == 0 || (how.excludesOutside && inside(index) != index))
            continue;
        total += weight;
        if (taps.empty() || taps.back().index != inside(index))
            taps.push_back({inside(index), 0});
        taps.back().weight += static_cast<float>(weight);
    }
    for (Tap& tap : taps)
        tap.weight = taps.size() == 1 ? 1 : static_cast<float>(tap.weight / total);
    return taps;
}

} // namespace gs::onnx
