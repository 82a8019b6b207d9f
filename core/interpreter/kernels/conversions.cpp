#include "core/base/words.h"
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/loops.h"
#include "core/interpreter/weights.h"
#include "core/ir/elements.h"
#include "core/ops/nudged_range.h"

#include <algorithm>

namespace gs::kernels {
namespace {

template <class To>
To convertNumber(Number number) {
    const double real = toDouble(number);
    if constexpr (std::is_same_v<To, Flag>) {
        return real != 0 ? 1 : 0;
    } else {
        if (std::holds_alternative<std::int64_t>(number))
            return static_cast<To>(std::get<std::int64_t>(number));
        using Limits = std::numeric_limits<To>;
        const bool fits =
            real > static_cast<double>(Limits::lowest()) - 1 && real < static_cast<double>(Limits::max()) + 1;
        if (std::is_integral_v<To> && !fits)
            failUnsupported("a CAST of {} to an integer depends on the device", real);
        return static_cast<To>(real);
    }
}

template <class To>
void castTo(Call& call) {
    const Tensor& input = call.tensor(unary::input);
    for (std::size_t index = 0; To & element : call.out<To>())
        element = convertNumber<To>(numberAt(input.type.element, input.data, index++));
}

void castToOtherFloats(Call& call) {
    const Tensor& input = call.tensor(unary::input);
    const ElementType element = call.resultType().element;
    const auto result = call.rawOut();
    std::string elements;
    for (std::size_t index = 0, count = input.count(); index < count; ++index) {
        const double number = toDouble(numberAt(input.type.element, input.data, index));
        if (!appendNumber(elements, element, number))
            appendNumber(elements, element, std::copysign(HUGE_VAL, number));
    }
    std::ranges::copy(elements, result.begin());
}

void cast(Call& call) {
    if (!holdsNumbers(call.element(unary::input)))
        call.reject(call.element(unary::input));
    switch (call.resultType().element) {
    case ElementType::Int8: return castTo<std::int8_t>(call);
    case ElementType::UInt8: return castTo<std::uint8_t>(call);
    case ElementType::Int16: return castTo<std::int16_t>(call);
    case ElementType::UInt16: return castTo<std::uint16_t>(call);
    case ElementType::UInt32: return castTo<std::uint32_t>(call);
    case ElementType::Int32: return castTo<std::int32_t>(call);
    case ElementType::Int64: return castTo<std::int64_t>(call);
    case ElementType::Bool: return castTo<Flag>(call);
    case ElementType::Float16:
    case ElementType::Float64: return castToOtherFloats(call);
    default: return castTo<float>(call);
    }
}

void dequantize(Call& call) {
    const ElementType element = call.element(unary::input);
    if (element == ElementType::Float16)
        return castTo<float>(call);
    const Quantization& quantization = call.tensor(unary::input).quantization();
    const std::size_t channels = quantization.scale.size();
    using enum ElementType;
    const bool isNarrow = std::ranges::count(std::array{Int2, Int4, UInt4, Int8, UInt8, Int16}, element) > 0;
    if (!isNarrow || channels == 0 || quantization.zeroPoint.size() != channels || quantization.more.has("details"))
        call.reject(element);
    std::size_t inner = 1;
    if (channels > 1) {
        const AroundAxis around(call.shape(unary::input), axisIn(quantization.axis, call.shape(unary::input).size()));
        unifyDims(around.size, static_cast<Dim>(channels), "the number of scales");
        inner = static_cast<std::size_t>(around.inner);
    }
    const Tensor input = inWholeBytes(call.tensor(unary::input));
    for (std::size_t index = 0; float& real : call.out<float>()) {
        const std::size_t channel = channels == 1 ? 0 : index / inner % channels;
        const double stored = toDouble(numberAt(input.type.element, input.data, index++));
        real = static_cast<float>(quantization.scale[channel] *
                                  (stored - static_cast<double>(quantization.zeroPoint[channel])));
    }
}

void fakeQuantize(Call& call) {
    const NudgedRange range(call[attr::min], call[attr::max], call[attr::numBits], call[attr::narrowRange]);
    std::ranges::transform(call.in<float>(unary::input), call.out<float>().begin(),
                           [&](float real) { return range.rounded(real); });
}

} // namespace

void addConversions(KernelTable& table) {
    table.addForAnyElement({
        {Op::Cast, cast},
        {Op::Dequantize, dequantize},
        {Op::FakeQuant, fakeQuantize},
    });
}

} // namespace gs::kernels
