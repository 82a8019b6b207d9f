#include "core/interpreter/kernels/copying.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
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

} // namespace

void addResizing(KernelTable& table) {
    table.addForAnyElement({{Op::OnnxResize, resample}, {Op::OnnxUpsample, resample}});
}

} // namespace gs::kernels::onnx
