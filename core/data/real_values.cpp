#include "core/data/real_values.h"

#include "core/base/words.h"
#include "core/interpreter/interpreter.h"
#include "core/ir/elements.h"

#include <algorithm>
#include <cmath>

namespace gs {
namespace {

template <class Use>
void withGridType(ElementType element, Use use) {
    if (element == ElementType::Int8)
        use(std::int8_t{0});
    else if (element == ElementType::UInt8)
        use(std::uint8_t{0});
    else if (element == ElementType::Int16)
        use(std::int16_t{0});
}

Converted quantize(const Value& value, const Grid& grid, const Tensor& floats) {
    Converted converted{{{value.type.element, floats.shape()}, {}, scalesOf(value)}};
    withGridType(value.type.element, [&]<class T>(T) {
        std::vector<T> stored(floats.count());
        std::ranges::transform(floats.as<float>(), stored.begin(), [&](float real) {
            const std::int64_t nearest = grid.nearest(real);
            converted.clipped += grid.clamp(nearest) != nearest ? 1 : 0;
            return static_cast<T>(grid.clamp(nearest));
        });
        converted.tensor.data = Bytes::from(std::move(stored));
    });
    return converted;
}

Tensor convertEachNumber(const Value& value, const Tensor& tensor) {
    std::string data;
    for (std::size_t index = 0, count = tensor.count(); index < count; ++index) {
        Number number = numberAt(tensor.type.element, tensor.data, index);
        const double real = toDouble(number);
        if (isFloat(value.type.element))
            number = real;
        else if (real == std::round(real) && std::abs(real) < 0x1p53)
            number = static_cast<std::int64_t>(real);
        if (!appendNumber(data, value.type.element, number))
            fail("it holds {}, which the {} input {} cannot take", real, info(value.type.element).name,
                 inQuotes(value.name));
    }
    return {{value.type.element, tensor.shape()}, Bytes::from(std::vector(data.begin(), data.end()))};
}

} // namespace

std::optional<Grid> Grid::of(ElementType element, const Quantization& quantization) {
    std::optional<Grid> grid;
    if (quantization.scale.size() == 1 && std::isnormal(quantization.scale[0]))
        withGridType(element, [&]<class T>(T) {
            grid = {quantization.scale[0], 0, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
            grid->zeroPoint = grid->clamp(quantization.zeroPoint.empty() ? 0 : quantization.zeroPoint[0]);
        });
    return grid;
}

std::int64_t Grid::nearest(float real) const {
    constexpr float beyondAnyRange = 0x1p30F;
    const float steps = std::isnan(real) ? 0 : std::clamp(real / scale, -beyondAnyRange, beyondAnyRange);
    return zeroPoint + static_cast<std::int64_t>(double{steps} + std::copysign(0.5, steps));
}

std::int64_t Grid::clamp(std::int64_t stored) const {
    return std::clamp(stored, leastStored, mostStored);
}

bool holdsRealValues(const Value& value) {
    return (isFloat(value.type.element) && holdsNumbers(value.type.element)) || Grid::of(value);
}

Tensor asFloats(const Tensor& tensor) {
    const ElementType element = tensor.type.element;
    if (element == ElementType::Float32)
        return tensor;
    Floats reals(tensor.count());
    if (const std::optional<Grid> grid = Grid::of(element, tensor.quantization())) {
        withGridType(element, [&]<class T>(T) {
            std::ranges::transform(tensor.as<T>(), reals.begin(), [&](T stored) { return grid->realOf(stored); });
        });
    } else {
        for (std::size_t index = 0; index < reals.size(); ++index)
            reals[index] = static_cast<float>(toDouble(numberAt(element, tensor.data, index)));
    }
    return {{ElementType::Float32, tensor.shape()}, Bytes::from(std::move(reals))};
}

Converted convertFor(const Value& value, const Tensor& tensor) {
    const ElementType given = tensor.type.element;
    const bool hasGrid = Grid::of(given, tensor.quantization()).has_value();
    if (given == value.type.element && (!hasGrid || tensor.quantization().sameMeaning(value.quantization)))
        return {{tensor.type, tensor.data, scalesOf(value)}};
    if (!holdsNumbers(given) || !holdsNumbers(value.type.element))
        fail("it holds {}, but the input {} is {}", toString(tensor.type), inQuotes(value.name), toString(value.type));

    if (const std::optional<Grid> grid = Grid::of(value)) {
        if (!isFloat(given) && !hasGrid)
            fail("it holds {0}, which may be the stored numbers of the quantized input {1} or its real values. Save "
                 "the first as {2}, or the second as floats",
                 info(given).name, inQuotes(value.name), info(value.type.element).name);
        return quantize(value, *grid, asFloats(tensor));
    }
    return {value.type.element == ElementType::Float32 ? asFloats(tensor) : convertEachNumber(value, tensor)};
}

Tensor realZerosFor(const Value& value) {
    Shape shape = value.type.shape.value_or(Shape());
    std::ranges::replace(shape, dynamicDim, 1);
    return convertFor(value, Interpreter().zeros({ElementType::Float32, shape})).tensor;
}

} // namespace gs
