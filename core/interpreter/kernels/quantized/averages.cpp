// Each result of these operators is a sum, an average or the largest of some stored numbers.
#include "core/interpreter/kernels/kernels.h"
#include "core/interpreter/kernels/quantized/scales.h"
#include "core/interpreter/kernels/sweep.h"

#include <bit>

namespace gs::kernels::quantized {
namespace {

/// The result has the sums of the centred numbers. They wrap around in 32 bits.
std::span<std::int32_t> sumAlongAxes(Call& call) {
    const auto input = widen(call, reduce::input, Encoding::ofOperand(call, reduce::input).zeroPoint);
    const auto sums = call.scratch<std::int32_t>(call.resultShape());
    foldAlongAxes<std::int32_t>(call, input, sums,
                                [](std::int32_t a, std::int32_t b) { return applyWrapping(a, b, std::plus()); });
    return sums;
}

void averageScaled(Call& call) {
    const Encoding result = Encoding::ofResult(call);
    Multiplier multiplier = Multiplier::of(double{Encoding::ofOperand(call, reduce::input).scale} / result.scale);
    const auto sums = sumAlongAxes(call);
    const std::uint64_t terms = sums.empty() ? 0 : call.tensor(reduce::input).count() / sums.size();
    if (terms > 0) {
        // The division goes into the multiplier, which keeps as many of its digits as it can.
        const int digits = std::min({static_cast<int>(std::bit_width(terms)) - 1, 32, 31 + multiplier.exponent});
        multiplier.mantissa =
            static_cast<std::int32_t>((static_cast<std::uint64_t>(multiplier.mantissa) << digits) / terms);
        multiplier.exponent -= digits;
    }
    for (std::int32_t& sum : sums)
        sum = result.store(multiplier.times(sum));
    giveStored(call, sums);
}

void sumScaled(Call& call) {
    const Encoding result = Encoding::ofResult(call);
    const float ratio = Encoding::ofOperand(call, reduce::input).scale / result.scale;
    const auto sums = sumAlongAxes(call);
    for (std::int32_t& sum : sums)
        sum = result.storeRounded(static_cast<float>(sum) * ratio);
    giveStored(call, sums);
}

void poolStored(Call& call) {
    const bool isAverage = call.actsAs(Op::AveragePool2D);
    const Range<std::int32_t> range = Encoding::ofResult(call).range;
    const auto pooled = call.scratch<std::int32_t>(call.resultShape());
    const auto finish = [&](std::span<std::int32_t> pixel, std::int32_t taps) {
        for (std::int32_t& number : pixel) {
            const std::int64_t half = number > 0 ? taps / 2 : -(taps / 2);
            number = range.clamp(isAverage ? static_cast<std::int32_t>((number + half) / std::max(taps, 1)) : number);
        }
    };
    const std::span<const std::int32_t> input = widen(call, unary::input);
    if (isAverage)
        foldWindows(
            call, input, pooled, 0, [](std::int32_t a, std::int32_t b) { return applyWrapping(a, b, std::plus()); },
            finish);
    else
        foldWindows(call, input, pooled, range.least, std::ranges::max, finish);
    giveStored(call, pooled);
}

/// A FixedBlend is the two positions that a resized one lies between, and the second's weight out of 1024.
struct FixedBlend {
    Dim low, high, weight;
};

std::vector<FixedBlend> fixedBlendsAlong(const Call& call, std::size_t axis) {
    const Dim from = call.shape(resize::input)[axis];
    const Dim to = call.resultShape()[axis];
    const Dim ends = call[attr::alignCorners] && to > 1 ? 1 : 0;
    const Dim step = (1024 * (from - ends) + (to - ends) / 2) / (to - ends);
    std::vector<FixedBlend> blends;
    for (Dim position = 0; position < to; ++position) {
        const Dim place = position * step + (call[attr::halfPixelCenters] ? step / 2 - 512 : 0);
        const Dim low = std::clamp<Dim>(place >> 10, 0, from - 1);
        blends.push_back({low, std::clamp<Dim>((place + 1023) >> 10, 0, from - 1), place - 1024 * low});
    }
    return blends;
}

void resizeStored(Call& call) {
    const Shape& from = call.shape(resize::input);
    const auto input = widen(call, resize::input);
    const auto result = call.scratch<std::int32_t>(call.resultShape());
    call.interpreter().spend(2 * workPerElement * static_cast<double>(result.size()));
    const std::vector<FixedBlend> rows = result.empty() ? std::vector<FixedBlend>() : fixedBlendsAlong(call, 1);
    const std::vector<FixedBlend> columns = result.empty() ? std::vector<FixedBlend>() : fixedBlendsAlong(call, 2);
    std::int32_t* next = result.data();
    for (Dim line = 0; line < from[0] * std::ssize(rows); ++line) {
        const FixedBlend y = rows[line % rows.size()];
        const std::int32_t* image = &input[line / rows.size() * from[1] * from[2] * from[3]];
        for (const FixedBlend x : columns) {
            for (Dim channel = 0; channel < from[3]; ++channel) {
                const auto along = [&](Dim row) {
                    const std::int32_t* pixels = image + row * from[2] * from[3] + channel;
                    return pixels[x.low * from[3]] * (1024 - x.weight) + pixels[x.high * from[3]] * x.weight;
                };
                *next++ = static_cast<std::int32_t>(
                    shiftRounding(along(y.low) * (1024 - y.weight) + along(y.high) * y.weight, 20));
            }
        }
    }
    giveStored(call, result);
}

} // namespace

void addAverages(KernelTable& table) {
    table.addQuantized(storedTypes, {
                                        {Op::Mean, averageScaled},

                                        {Op::AveragePool2D, poolStored},
                                        {Op::MaxPool2D, poolStored},
                                    });
    table.addQuantized(byteTypes, {{Op::Sum, sumScaled}});
    table.addQuantized(std::array{ElementType::Int8, ElementType::Int16}, {{Op::ResizeBilinear, resizeStored}});
}

} // namespace gs::kernels::quantized
