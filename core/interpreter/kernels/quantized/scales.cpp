#include "core/interpreter/kernels/quantized/scales.h"

#include "core/base/words.h"

namespace gs::kernels::quantized {
namespace {

template <class Use>
void withResultType(const Call& call, Use use) {
    if (call.resultType().element == ElementType::Int32)
        use(std::int32_t{0});
    else
        withStoredType(call, call.resultType().element, use);
}

} // namespace

Encoding Encoding::of(const Call& call, const Value& value) {
    const Quantization& given = value.quantization;
    if (given.scale.size() != 1 || given.more.has("details"))
        failUnsupported("Graphstep cannot run {} on {} without one scale", operatorNameOf(call.node()),
                        info(value.type.element).name);
    Encoding encoding{given.scale[0]};
    if (value.type.element != ElementType::Int32)
        withStoredType(call, value.type.element, [&]<class T>(T) {
            encoding.range = {std::numeric_limits<T>::min(), std::numeric_limits<T>::max()};
        });
    const std::int64_t zeroPoint = given.zeroPoint.empty() ? 0 : given.zeroPoint[0];
    if (!std::isnormal(encoding.scale) || encoding.scale < 0 || zeroPoint < encoding.range.least ||
        zeroPoint > encoding.range.most)
        failUnsupported("{} has the scale {} and the zero point {}, which no runtime takes", inQuotes(value.name),
                        encoding.scale, zeroPoint);
    encoding.zeroPoint = static_cast<std::int32_t>(zeroPoint);
    return encoding;
}

Encoding Encoding::ofOperand(const Call& call, Slot operand) {
    return of(call, call.operandValue(operand));
}

Encoding Encoding::ofResult(const Call& call) {
    return of(call, call.resultValue(0)).clampedTo(rangeOf<float>(fusedActivationOf(call.node())));
}

std::int32_t Encoding::storeRounded(float steps) const {
    constexpr float beyondAnyRange = 0x1p40F;
    return store(std::isnan(steps) ? 0 : std::llround(std::clamp(steps, -beyondAnyRange, beyondAnyRange)));
}

Encoding Encoding::clampedTo(Range<float> real) const {
    return {scale, zeroPoint, {storeRounded(real.least / scale), storeRounded(real.most / scale)}};
}

std::span<std::int32_t> widen(Call& call, Slot operand, std::int32_t offset) {
    const auto wide = call.scratch<std::int32_t>(call.shape(operand));
    withStoredType(call, call.element(operand), [&]<class T>(T) {
        mapElements(call, call.stored<T>(operand), wide, [offset](T stored) { return stored - offset; });
    });
    return wide;
}

void giveStored(Call& call, std::span<const std::int32_t> stored) {
    withResultType(call, [&]<class T>(T) {
        mapElements(call, stored, call.out<T>(), [](std::int32_t number) { return static_cast<T>(number); });
    });
}

void mapStored(Call& call, const std::function<std::int32_t(std::int32_t)>& function) {
    withStoredType(call, call.element(unary::input), [&]<class In>(In) {
        withResultType(call, [&]<class Out>(Out) {
            const auto input = call.stored<In>(unary::input);
            const auto compute = [&](In stored) { return static_cast<Out>(function(stored)); };
            std::array<Out, 256> table{};
            if (sizeof(In) > 1 || input.size() <= table.size())
                return mapElements(call, input, call.out<Out>(), compute);
            for (std::size_t byte = 0; byte < table.size(); ++byte)
                table[byte] = compute(static_cast<In>(byte));
            mapElements(call, input, call.out<Out>(),
                        [&](In stored) { return table[static_cast<std::uint8_t>(stored)]; });
        });
    });
}

} // namespace gs::kernels::quantized
