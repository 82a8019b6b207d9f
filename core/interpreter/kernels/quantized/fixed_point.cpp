#include "core/interpreter/kernels/quantized/fixed_point.h"

#include "core/base/result.h"

#include <cmath>

namespace gs::kernels::quantized {

Multiplier Multiplier::of(double ratio) {
    if (!std::isfinite(ratio))
        failUnsupported("its scales have the ratio {}, which no runtime can multiply by", ratio);
    int exponent = 0;
    std::int64_t mantissa = std::llround(std::frexp(ratio, &exponent) * 0x1p31);
    if (mantissa == std::int64_t{1} << 31) {
        mantissa /= 2;
        ++exponent;
    }
    if (exponent < -31)
        return {};
    // Tensors that were all zero in calibration give absurd ratios. TFLite then shifts as x86 does, by the remainder.
    return {static_cast<std::int32_t>(mantissa), exponent % 32};
}

std::int32_t Multiplier::timesWide(std::int64_t number) const {
    const int shift = std::max(15 - exponent, 1);
    const std::uint64_t product = static_cast<std::uint64_t>(number) * static_cast<std::uint64_t>(shortMantissa());
    return static_cast<std::int32_t>(static_cast<std::int64_t>(product + (std::uint64_t{1} << (shift - 1))) >> shift);
}

Multiplier inverseSquareRoot(std::int32_t number) {
    if (number <= 1)
        return {std::numeric_limits<std::int32_t>::max(), 0};
    int exponent = -11;
    for (; number >= 1 << 29; number /= 4)
        --exponent;
    for (; number < 1 << 27; number *= 4)
        ++exponent;

    // Newton's method, with three integer bits.
    const auto enlarge = [](std::int32_t value, int factor) {
        return saturate<std::int32_t>(std::int64_t{value} * factor);
    };
    const std::int32_t half = shiftRounding(number >> 1, 1);
    std::int32_t root = 1 << 28;
    for (int round = 0; round < 5; ++round) {
        const std::int32_t cube = enlarge(highProduct(highProduct(root, root), root), 64);
        root = enlarge(highProduct(3 << 27, root) - highProduct(half, cube), 8);
    }
    constexpr std::int32_t halfRootOfTwo = 1518500250;
    return {highProduct(root, halfRootOfTwo) << std::max(exponent, 0), std::min(exponent, 0)};
}

} // namespace gs::kernels::quantized
