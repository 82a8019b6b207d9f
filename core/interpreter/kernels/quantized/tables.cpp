#include "core/interpreter/kernels/quantized/tables.h"

#include "core/interpreter/kernels/quantized/fixed_point.h"

#include <cmath>
#include <optional>

namespace gs::kernels::quantized {
namespace {

constexpr std::int32_t largestInt16 = std::numeric_limits<std::int16_t>::max();

/// Each entry is bent so that the chord to the next is right on average.
const std::array<std::int32_t, 256>& sigmoidEntries() {
    static const std::array<std::int32_t, 256> entries = [] {
        const auto exact = [](double step) { return 65536 / (1 + std::exp(-step / 24)); };
        std::array<std::int32_t, 256> all{};
        for (int step = 0; std::int32_t & entry : all) {
            entry = static_cast<std::int32_t>(
                std::lround(0.75 * exact(step) + 0.5 * exact(step + 0.5) - 0.25 * exact(step + 1)));
            ++step;
        }
        all.back() = 65535;
        return all;
    }();
    return entries;
}

/// The result has `bits` more digits than an entry. There is none beyond the table's end.
std::optional<std::int32_t> interpolateSigmoid(std::int64_t magnitude, int bits) {
    const auto& entries = sigmoidEntries();
    const auto step = static_cast<std::size_t>(magnitude >> bits);
    if (step + 1 >= entries.size())
        return std::nullopt;
    const auto fraction = static_cast<std::int32_t>(magnitude & ((1 << bits) - 1));
    return (entries[step] << bits) + fraction * (entries[step + 1] - entries[step]);
}

} // namespace

template <class Real>
InterpolatedTable InterpolatedTable::of(const std::function<Real(Real)>& function, Real low, Real high,
                                        Real resultScale) {
    const Real step = (high - low) / 512;
    const Real perUnit = 65536 / (32767 * resultScale + 32768 * resultScale);
    const auto scaled = [&](Real x) { return function(x) * perUnit; };
    const auto entry = [](Real value) {
        return static_cast<std::int16_t>(std::fmin(std::fmax(value, Real{-32768}), Real{32767}));
    };

    InterpolatedTable table;
    for (std::size_t index = 0; index + 1 < table._entries.size(); ++index) {
        const Real start = std::fma(static_cast<Real>(index), step, low);
        const Real atStart = std::round(scaled(start));
        // Half of the chord's error in the middle is moved to the ends.
        const Real end = std::fma(static_cast<Real>(index + 1), step, low);
        const Real chordInMiddle = std::round(std::fma(function(end), perUnit, atStart) / 2);
        table._entries[index] = entry(atStart - std::round((chordInMiddle - std::round(scaled(start + step / 2))) / 2));
    }
    table._entries.back() = entry(std::round(scaled(high)));
    return table;
}

template InterpolatedTable InterpolatedTable::of(const std::function<float(float)>&, float, float, float);
template InterpolatedTable InterpolatedTable::of(const std::function<double(double)>&, double, double, double);

std::int32_t InterpolatedTable::operator()(std::int32_t stored) const {
    const int segment = (stored >> 7) + 256;
    const auto index = static_cast<std::size_t>(segment);
    const auto slope = static_cast<std::int16_t>(_entries[index + 1] - _entries[index]);
    return static_cast<std::int16_t>(_entries[index] + ((slope * (stored & 127) + 64) >> 7));
}

SigmoidTable::SigmoidTable(float inputScale) {
    double multiplier = std::min(3 * 4096.0 * inputScale, 0x1p31);
    for (; multiplier <= largestInt16 / 2.0 && _shift <= 30; ++_shift)
        multiplier *= 2;
    _multiplier = static_cast<std::int64_t>(multiplier);
}

std::int64_t SigmoidTable::inTableUnits(std::int32_t stored) const {
    return (stored * _multiplier + (std::int64_t{1} << _shift) / 2) >> _shift;
}

std::int32_t SigmoidTable::logistic(std::int32_t stored) const {
    const std::int64_t x = inTableUnits(stored);
    const std::optional<std::int32_t> sigmoid = interpolateSigmoid(std::abs(x), 9);
    const std::int32_t ofMagnitude = sigmoid ? (*sigmoid + 512) >> 10 : largestInt16;
    return x < 0 ? largestInt16 + 1 - ofMagnitude : ofMagnitude;
}

/// tanh(x) = 2 · logistic(2x) - 1.
std::int32_t SigmoidTable::tanh(std::int32_t stored) const {
    const std::int64_t x = inTableUnits(stored);
    const std::optional<std::int32_t> sigmoid = interpolateSigmoid(std::abs(x), 8);
    const std::int32_t ofMagnitude = sigmoid ? (*sigmoid - (1 << 23) + 128) >> 8 : largestInt16;
    return x < 0 ? -ofMagnitude : ofMagnitude;
}

} // namespace gs::kernels::quantized
