#include "core/interpreter/kernels/copying.h"

#include "core/interpreter/kernels/loops.h"
#include "core/ir/elements.h"

#include <numeric>

namespace gs::kernels {

void giveView(Call& call, std::size_t result, const Tensor& source, View view) {
    if (sizeOf(view.shape) == 0) {
        call.rawOut(result);
        return;
    }
    const auto width = static_cast<Dim>(widthOf(source.type.element));
    Dim run = 1;
    while (!view.shape.empty() && (view.strides.back() == run || view.shape.back() == 1)) {
        run *= view.shape.back();
        view.shape.pop_back();
        view.strides.pop_back();
    }
    if (view.shape.empty())
        return call.give(result, {call.resultType(result), source.data.slice(view.start * width, run * width)});
    const std::uint8_t* first = source.data.data() + view.start * width;
    walk<1>(view.shape, {view.strides}, [&, next = call.rawOut(result).data()](const auto& at) mutable {
        next = std::copy_n(first + at[0] * width, run * width, next);
    });
}

void giveStrided(Call& call, const std::vector<Stride>& strides) {
    View view{{}, stridesOf(call.shape(slice::input))};
    for (std::size_t axis = 0; const Stride& stride : strides) {
        view.shape.push_back(stride.count);
        view.start += stride.begin * view.strides[axis];
        view.strides[axis++] *= stride.count > 1 ? stride.step : 1;
    }
    giveView(call, 0, call.tensor(slice::input), std::move(view));
}

std::uint8_t* copyMapped(const std::uint8_t* source, const Shape& sourceShape, const IndexMaps& maps,
                         std::span<const std::uint8_t> padding, std::uint8_t* target) {
    const Ints strides = stridesOf(sourceShape);
    const auto width = std::ssize(padding);
    // Trailing axes that are taken as they are move in one piece.
    std::size_t mappedAxes = maps.size();
    const auto isAsItIs = [&](std::size_t axis) {
        Ints straight(static_cast<std::size_t>(sourceShape[axis]));
        std::iota(straight.begin(), straight.end(), 0);
        return maps[axis] == straight;
    };
    while (mappedAxes > 0 && isAsItIs(mappedAxes - 1))
        --mappedAxes;
    const Dim run = sizeOf(std::span(sourceShape).subspan(mappedAxes));
    std::vector<std::uint8_t> paddingRun;
    const auto copy = [&](const auto& recurse, std::size_t axis, const std::uint8_t* from) -> void {
        if (axis == mappedAxes) {
            while (!from && std::ssize(paddingRun) < run * width)
                paddingRun.insert(paddingRun.end(), padding.begin(), padding.end());
            target = std::copy_n(from ? from : paddingRun.data(), run * width, target);
            return;
        }
        for (const Dim index : maps[axis])
            recurse(recurse, axis + 1, from && index >= 0 ? from + index * strides[axis] * width : nullptr);
    };
    copy(copy, 0, source);
    return target;
}

Dim indexWithin(Dim index, Dim size) {
    if (index < 0 || index >= size)
        fail("its index {} is outside a dimension of {}", index, size);
    return index;
}

void fillWithElement(std::span<std::uint8_t> memory, std::span<const std::uint8_t> element) {
    for (std::size_t start = 0; start < memory.size(); start += element.size())
        std::ranges::copy(element, &memory[start]);
}

std::vector<std::uint8_t> zeroOf(const Call& call) {
    const Value& result = call.resultValue(0);
    const ElementType element = call.resultType().element;
    std::string bytes;
    if (result.quantization.zeroPoint.empty() || isFloat(element))
        bytes.resize(widthOf(element));
    else if (!appendNumber(bytes, element, result.quantization.zeroPoint[0]))
        call.reject(element);
    return {bytes.begin(), bytes.end()};
}

} // namespace gs::kernels
