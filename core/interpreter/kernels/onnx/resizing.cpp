#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/ops/onnx/geometry.h"
#include "core/ops/onnx/resampling.h"

namespace gs::kernels::onnx {

using namespace gs::onnx;

namespace {

void pickNearest(Call& call, const Resampling& how) {
    const auto result = call.rawOut();
    if (result.empty())
        return;
    IndexMaps maps;
    for (const Stretch& stretch : stretchesOf(call)) {
        Ints& map = maps.emplace_back();
        for (Dim position = 0; position < stretch.to; ++position)
            map.push_back(stretch.changesNothing() ? position : tapsAt(how, stretch, position)[0].index);
    }
    const std::vector<std::uint8_t> element(widthOf(call.element(resize::input)));
    copyMapped(call.tensor(resize::input).data.data(), call.shape(resize::input), maps, element, result.data());
}

void mixNeighbours(Call& call, const Resampling& how) {
    std::span<const float> source = call.in<float>(resize::input);
    const auto result = call.out<float>();
    Shape shape = call.shape(resize::input);
    const std::vector<Stretch> stretches = stretchesOf(call);
    for (std::size_t axis = 0; axis < shape.size() && !result.empty(); ++axis) {
        if (stretches[axis].changesNothing())
            continue;
        const AroundAxis from(shape, axis);
        shape[axis] = stretches[axis].to;
        const AroundAxis to(shape, axis);
        const auto mixed = call.scratch(shape);
        for (Dim position = 0; position < to.size; ++position) {
            for (const Tap tap : tapsAt(how, stretches[axis], position)) {
                call.interpreter().spend(workPerElement * static_cast<double>(to.outer * to.inner));
                for (Dim line = 0; line < to.outer * to.inner; ++line)
                    mixed[to.placeOf(line, position)] += tap.weight * source[from.placeOf(line, tap.index)];
            }
        }
        source = mixed;
    }
    std::copy_n(source.begin(), result.size(), result.begin());
}

void resample(Call& call) {
    const Resampling how = Resampling::of(call.node());
    if (how.interpolation == Interpolation::Nearest)
        pickNearest(call, how);
    else
        mixNeighbours(call, how);
}

/// A coordinate runs from -1 to 1 across the axis. The result has the pixels that it takes, with their weights.
std::vector<Tap> tapsAround(const Call& call, float coordinate, Dim size) {
    const auto extent = static_cast<float>(size);
    float place = call[attr::alignCorners] ? (coordinate + 1) / 2 * (extent - 1) : ((coordinate + 1) * extent - 1) / 2;
    if (call[key::outside] == Outside::Border)
        place = std::min(std::max(place, 0.0F), extent - 1);
    if (call[key::interpolation] == Interpolation::Nearest)
        place = std::nearbyint(place);
    std::vector<Tap> taps;
    for (const float pixel : {std::floor(place), std::floor(place) + 1})
        if (const float weight = 1 - std::abs(place - pixel); pixel >= 0 && pixel < extent && weight > 0)
            taps.push_back({std::min(static_cast<Dim>(pixel), size - 1), weight});
    return taps;
}

void sampleOnGrid(Call& call) {
    const Shape& shape = call.shape(unary::input);
    if (shape.size() != 4 || call[key::interpolation] == Interpolation::Cubic)
        failUnsupported("Graphstep samples only images of two axes, and not cubically");
    const auto image = call.in<float>(unary::input);
    const auto grid = call.in<float>(slot::grid);
    const auto result = call.out<float>();
    std::ranges::fill(result, 0);
    const AroundAxis from(shape, channelAxis);
    const AroundAxis to(call.resultShape(), channelAxis);
    for (Dim point = 0; point < to.outer * to.inner; ++point) {
        for (const Tap row : tapsAround(call, grid[2 * point + 1], shape[2])) {
            for (const Tap column : tapsAround(call, grid[2 * point], shape[3])) {
                const Dim pixel = point / to.inner * from.inner + row.index * shape[3] + column.index;
                for (Dim channel = 0; channel < to.size; ++channel)
                    result[to.placeOf(point, channel)] +=
                        row.weight * column.weight * image[from.placeOf(pixel, channel)];
            }
        }
    }
}

} // namespace

void addResizing(KernelTable& table) {
    table.addForAnyElement({{Op::OnnxResize, resample}, {Op::OnnxUpsample, resample}});
    table.add(ElementType::Float32, {{Op::OnnxGridSample, sampleOnGrid}});
}

} // namespace gs::kernels::onnx
