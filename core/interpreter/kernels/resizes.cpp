#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"

namespace gs::kernels {
namespace {

/// This is where a position of the result lies in the source, before any half pixel is taken off.
float scaledPosition(const Call& call, std::size_t axis, Dim position) {
    const Dim from = call.shape(resize::input)[axis];
    const Dim to = call.resultShape()[axis];
    const Dim ends = call[attr::alignCorners] && to > 1 ? 1 : 0;
    const float scale = static_cast<float>(from - ends) / static_cast<float>(to - ends);
    return (static_cast<float>(position) + (call[attr::halfPixelCenters] ? 0.5F : 0)) * scale;
}

Dim insideSource(const Call& call, std::size_t axis, float place) {
    return std::clamp<Dim>(static_cast<Dim>(place), 0, call.shape(resize::input)[axis] - 1);
}

void resizeToNearest(Call& call) {
    const Shape& from = call.shape(resize::input);
    const auto result = call.rawOut();
    if (result.empty())
        return;
    IndexMaps maps(3);
    for (std::size_t axis = 0; axis < maps.size(); ++axis) {
        for (Dim position = 0; position < call.resultShape()[axis]; ++position) {
            const float scaled = scaledPosition(call, axis, position);
            const float nearest = call[attr::alignCorners] ? std::round(scaled) : std::floor(scaled);
            maps[axis].push_back(axis == 0 ? position : insideSource(call, axis, nearest));
        }
    }
    // A whole pixel moves as one element.
    const std::vector<std::uint8_t> pixel(static_cast<std::size_t>(from[3]) * widthOf(call.element(resize::input)));
    copyMapped(call.tensor(resize::input).data.data(), {from[0], from[1], from[2]}, maps, pixel, result.data());
}

/// A Blend is the two source positions that a resized one lies between, and how near it is to the second.
struct Blend {
    Dim low, high;
    float weight;

    float mix(float atLow, float atHigh) const { return weight == 0 ? atLow : atLow + (atHigh - atLow) * weight; }
};

std::vector<Blend> blendsAlong(const Call& call, std::size_t axis) {
    std::vector<Blend> blends;
    for (Dim position = 0; position < call.resultShape()[axis]; ++position) {
        const float place = scaledPosition(call, axis, position) - (call[attr::halfPixelCenters] ? 0.5F : 0);
        const Dim low = insideSource(call, axis, std::floor(place));
        blends.push_back({low, insideSource(call, axis, std::ceil(place)), place - static_cast<float>(low)});
    }
    return blends;
}

void resizeBilinearly(Call& call) {
    const Shape& from = call.shape(resize::input);
    const Shape& to = call.resultShape();
    const auto input = call.in<float>(resize::input);
    const auto result = call.out<float>();
    if (result.empty())
        return;
    call.interpreter().spend(2 * workPerElement * static_cast<double>(result.size()));
    const std::vector<Blend> rows = blendsAlong(call, 1);
    const std::vector<Blend> columns = blendsAlong(call, 2);
    const Dim channels = to[3];
    const Dim lineSize = to[2] * channels;

    // Each line of the source is stretched once, and each line of the result mixes two of those.
    const auto stretched = call.scratch({from[0] * from[1], lineSize});
    call.inParallel(from[0] * from[1], rowsPerChunk(lineSize), [&](Dim first, Dim end) {
        float* next = &stretched[first * lineSize];
        for (const float* line = &input[first * from[2] * channels]; first < end; ++first, line += from[2] * channels)
            for (const Blend x : columns)
                for (Dim channel = 0; channel < channels; ++channel)
                    *next++ = x.mix(line[x.low * channels + channel], line[x.high * channels + channel]);
    });
    call.inParallel(to[0] * to[1], rowsPerChunk(lineSize), [&](Dim first, Dim end) {
        for (Dim line = first; line < end; ++line) {
            const Blend y = rows[line % to[1]];
            const float* image = &stretched[line / to[1] * from[1] * lineSize];
            for (Dim index = 0; index < lineSize; ++index)
                result[line * lineSize + index] =
                    y.mix(image[y.low * lineSize + index], image[y.high * lineSize + index]);
        }
    });
}

/// Unlike the signed types, u8 is mixed in floats.
void resizeUnsignedBytes(Call& call) {
    const Shape& from = call.shape(resize::input);
    const auto input = call.stored<std::uint8_t>(resize::input);
    const auto result = call.out<std::uint8_t>();
    if (result.empty())
        return;
    call.interpreter().spend(2 * workPerElement * static_cast<double>(result.size()));
    const std::vector<Blend> rows = blendsAlong(call, 1);
    const std::vector<Blend> columns = blendsAlong(call, 2);
    std::uint8_t* next = result.data();
    for (Dim line = 0; line < from[0] * std::ssize(rows); ++line) {
        const Blend y = rows[line % rows.size()];
        const std::uint8_t* image = &input[line / rows.size() * from[1] * from[2] * from[3]];
        for (const Blend x : columns) {
            for (Dim channel = 0; channel < from[3]; ++channel) {
                const auto at = [&](Dim row, Dim column) {
                    return static_cast<float>(image[(row * from[2] + column) * from[3] + channel]);
                };
                const float mixed =
                    at(y.low, x.low) * (1 - y.weight) * (1 - x.weight) + at(y.high, x.low) * y.weight * (1 - x.weight) +
                    at(y.low, x.high) * (1 - y.weight) * x.weight + at(y.high, x.high) * y.weight * x.weight;
                *next++ = static_cast<std::uint8_t>(std::round(mixed));
            }
        }
    }
}

} // namespace

void addResizes(KernelTable& table) {
    table.add(ElementType::Float32, {{Op::ResizeBilinear, resizeBilinearly}});
    table.add(ElementType::UInt8, {{Op::ResizeBilinear, resizeUnsignedBytes}});
    table.addForAnyElement({{Op::ResizeNearestNeighbor, resizeToNearest}});
}

} // namespace gs::kernels
