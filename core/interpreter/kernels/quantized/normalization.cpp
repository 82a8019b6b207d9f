#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/quantized/scales.h"
#include "core/interpreter/kernels/quantized/tables.h"

#include <gemmlowp/fixedpoint/fixedpoint.h>

#include <bit>

namespace gs::kernels::quantized {
namespace {

using Row = std::span<std::int32_t>;

/// `normalize` turns each row along the last axis from the input's stored numbers into the result's.
void normalizeEachRow(Call& call, const std::function<void(Row)>& normalize) {
    const Row numbers = widen(call, unary::input);
    const Dim width = call.shape(unary::input)[axisIn(-1, call.shape(unary::input).size())];
    call.interpreter().spend(8 * workPerElement * static_cast<double>(numbers.size()));
    for (Dim start = 0; start < std::ssize(numbers); start += width)
        normalize(numbers.subspan(start, width));
    giveStored(call, numbers);
}

void softmaxOfBytes(Call& call) {
    using Exponent = gemmlowp::FixedPoint<std::int32_t, 5>;
    using Fraction = gemmlowp::FixedPoint<std::int32_t, 0>;
    const double ratio = double{call[attr::beta]} * Encoding::ofOperand(call, unary::input).scale * 0x1p26;
    if (!(ratio > 1))
        failUnsupported("TFLite refuses this scale and beta for SOFTMAX");
    const Multiplier forExponent = Multiplier::of(std::min(ratio, 0x1p31 - 1));
    const std::int32_t farthest = (31 << 26) >> forExponent.exponent;
    const Range<std::int32_t> range = Encoding::ofResult(call).range;
    const auto resultBits = static_cast<int>(info(call.resultType().element).bits);

    normalizeEachRow(call, [&](Row row) {
        const std::int32_t largest = std::ranges::max(row);
        std::uint32_t sum = 0;
        for (std::int32_t& number : row) {
            const bool vanishes = largest - number > farthest;
            number =
                vanishes
                    ? 0
                    : gemmlowp::exp_on_negative_values(Exponent::FromRaw(forExponent.times(number - largest))).raw();
            sum += static_cast<std::uint32_t>(shiftRounding(number, 12));
        }
        const int headroom = std::min(std::countl_zero(sum), 31);
        const auto beyondOne = static_cast<std::int32_t>((sum << headroom) & 0x7fffffffU);
        const std::int32_t inverse = gemmlowp::one_over_one_plus_x_for_x_in_0_1(Fraction::FromRaw(beyondOne)).raw();
        for (std::int32_t& number : row) {
            const std::int64_t share =
                shiftRounding<std::int64_t>(highProduct(inverse, number), std::max(43 - headroom - resultBits, 0));
            number = static_cast<std::int32_t>(std::min<std::int64_t>(share + range.least, range.most));
        }
    });
}

void softmaxOfShorts(Call& call) {
    constexpr double tableScale = 2.0 / 65535;
    static const auto exponential =
        InterpolatedTable::of<double>([](double x) { return std::exp(x); }, -10, 0, tableScale);
    static const auto inverse = InterpolatedTable::of<double>([](double x) { return 1 / (1 + x); }, 0, 1, tableScale);
    const Multiplier forExponent =
        Multiplier::of(Encoding::ofOperand(call, unary::input).scale * call[attr::beta] / (10.0 / 65535));
    if (call.resultType().element != ElementType::Int16)
        call.reject(call.resultType().element);

    normalizeEachRow(call, [&](Row row) {
        const std::int32_t largest = std::ranges::max(row);
        std::uint32_t sum = 0;
        for (std::int32_t& number : row) {
            number = exponential(saturate<std::int16_t>(std::int64_t{forExponent.times(number - largest)} + 32767));
            sum += static_cast<std::uint32_t>(number);
        }
        const int headroom = std::clamp(std::countl_zero(sum), 1, 30);
        const std::int64_t normalized = ((std::int64_t{sum} << (headroom - 1)) + (1 << 13)) >> 14;
        const std::int64_t factor = inverse(saturate<std::int16_t>(normalized - 98304));
        for (std::int32_t& number : row)
            number = saturate<std::int16_t>((number * factor + (1 << (30 - headroom))) >> (31 - headroom));
    });
}

/// The result has the scale 1/128, whatever it declares.
void normalizeLength(Call& call) {
    const std::int32_t zeroPoint = Encoding::ofOperand(call, unary::input).zeroPoint;
    const Encoding result = Encoding::ofResult(call);
    const bool isUnsigned = call.element(unary::input) == ElementType::UInt8;
    normalizeEachRow(call, [&](Row row) {
        std::int64_t squares = 0;
        for (std::int32_t& number : row) {
            number -= zeroPoint;
            squares += std::int64_t{number} * number;
        }
        const Multiplier root = inverseSquareRoot(saturate<std::int32_t>(squares));
        for (std::int32_t& number : row)
            number = result.store(isUnsigned ? root.times(128 * number)
                                             : Multiplier{root.mantissa, root.exponent + 7}.times(number));
    });
}

} // namespace

void addNormalizations(KernelTable& table) {
    table.addQuantized(byteTypes, {{Op::Softmax, softmaxOfBytes}, {Op::L2Normalization, normalizeLength}});
    table.addQuantized(std::array{ElementType::Int16}, {{Op::Softmax, softmaxOfShorts}});
}

} // namespace gs::kernels::quantized
