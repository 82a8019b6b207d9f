#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>

// Quantized kernels multiply by real numbers in fixed point. They must round exactly as TFLite's reference kernels do.
namespace gs::kernels::quantized {

template <class T>
constexpr std::int32_t saturate(std::int64_t number) {
    return static_cast<std::int32_t>(
        std::clamp<std::int64_t>(number, std::numeric_limits<T>::min(), std::numeric_limits<T>::max()));
}

/// This is a·b / 2³¹, with ties rounded up.
constexpr std::int32_t highProduct(std::int32_t a, std::int32_t b) {
    // The bits in which an arithmetic shift differs are cut off anyway, and vectors have only this one.
    return static_cast<std::int32_t>(static_cast<std::uint64_t>(std::int64_t{a} * b + (1 << 30)) >> 31);
}

/// This is number / 2^bits, with ties rounded away from zero.
template <class T>
constexpr T shiftRounding(T number, int bits) {
    const auto mask = static_cast<T>((std::make_unsigned_t<T>{1} << bits) - 1);
    const T half = (mask >> 1) + (number < 0 ? 1 : 0);
    return (number >> bits) + ((number & mask) > half ? 1 : 0);
}

/// A Multiplier is the real number mantissa · 2^(exponent - 31).
struct Multiplier {
    std::int32_t mantissa = 0;
    std::int32_t exponent = 0;

    /// This fails as unsupported for a ratio that is not finite.
    static Multiplier of(double ratio);

    /// This rounds twice: after the product, and after the shift.
    constexpr std::int32_t times(std::int32_t number) const {
        const auto raised = static_cast<std::int32_t>(static_cast<std::uint32_t>(number) << std::max(exponent, 0));
        return shiftRounding(highProduct(raised, mantissa), std::max(-exponent, 0));
    }

    /// These are the mantissa's upper 16 bits.
    constexpr std::int32_t shortMantissa() const {
        return saturate<std::int16_t>((std::int64_t{mantissa} + (1 << 15)) >> 16);
    }

    /// A sum of 64 bits leaves room only for the short mantissa, and is rounded once.
    std::int32_t timesWide(std::int64_t number) const;
};

/// The result is 1/√number, for a number above 0.
Multiplier inverseSquareRoot(std::int32_t number);

} // namespace gs::kernels::quantized
