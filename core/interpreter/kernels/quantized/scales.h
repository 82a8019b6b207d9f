#pragma once

#include "core/interpreter/kernels/mapping.h"
#include "core/interpreter/kernels/quantized/fixed_point.h"

// A stored number q stands for scale · (q - zero point). The difference in there is called the centred number.
namespace gs::kernels::quantized {

inline constexpr std::array storedTypes{ElementType::Int8, ElementType::UInt8, ElementType::Int16};
inline constexpr std::array byteTypes{ElementType::Int8, ElementType::UInt8};

/// An Encoding is how a tensor with one scale stores its numbers.
struct Encoding {
    float scale = 1;
    std::int32_t zeroPoint = 0;
    /// A result's range is narrowed by any fused activation.
    Range<std::int32_t> range;

    static Encoding ofOperand(const Call& call, Slot operand);
    static Encoding ofResult(const Call& call);
    /// This fails as unsupported unless the value has one positive scale, and a zero point that it can hold.
    static Encoding of(const Call& call, const Value& value);

    /// The stored number is clamped.
    std::int32_t store(std::int64_t centred) const {
        return static_cast<std::int32_t>(std::clamp<std::int64_t>(centred + zeroPoint, range.least, range.most));
    }
    /// This rounds a number that is already divided by the scale.
    std::int32_t storeRounded(float steps) const;
    Encoding clampedTo(Range<float> real) const;
};

/// This calls `use` with a zero of the C++ type of a stored element.
template <class Use>
void withStoredType(const Call& call, ElementType element, Use use) {
    switch (element) {
    case ElementType::Int8: return use(std::int8_t{0});
    case ElementType::UInt8: return use(std::uint8_t{0});
    case ElementType::Int16: return use(std::int16_t{0});
    default: call.reject(element);
    }
}

/// These are an operand's stored numbers, less `offset`.
std::span<std::int32_t> widen(Call& call, Slot operand, std::int32_t offset = 0);
/// This makes the result of numbers that its type can hold.
void giveStored(Call& call, std::span<const std::int32_t> stored);

/// The function takes the input's stored number to the result's. For bytes it fills a table.
void mapStored(Call& call, const std::function<std::int32_t(std::int32_t)>& function);

/// The function takes the two operands' stored numbers to the result's.
template <class Function>
void mapStoredPairs(Call& call, Function function) {
    withStoredType(call, call.element(binary::lhs), [&]<class T>(T) {
        const auto left = call.stored<T>(binary::lhs);
        const auto right = call.stored<T>(binary::rhs);
        mapPairs(call, left, right, call.out<T>(), [&](T a, T b) { return static_cast<T>(function(a, b)); });
    });
}

} // namespace gs::kernels::quantized
