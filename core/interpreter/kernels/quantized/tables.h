#pragma once

#include <array>
#include <cstdint>
#include <functional>

// Int16 has too many numbers for a table of each. TFLite interpolates between a few hundred.
namespace gs::kernels::quantized {

/// An InterpolatedTable stands for a function over 512 equal steps of a range, which int16 covers.
class InterpolatedTable {
public:
    /// The table is worked out in the precision `Real`, as TFLite does for that operator.
    template <class Real>
    static InterpolatedTable of(const std::function<Real(Real)>& function, Real low, Real high, Real resultScale);

    std::int32_t operator()(std::int32_t stored) const;

private:
    std::array<std::int16_t, 513> _entries{};
};

/// A SigmoidTable gives the logistic function and tanh of int16 numbers of one scale, at the scale 2⁻¹⁵.
class SigmoidTable {
public:
    explicit SigmoidTable(float inputScale);

    std::int32_t logistic(std::int32_t stored) const;
    std::int32_t tanh(std::int32_t stored) const;

private:
    /// The table's own unit is a third of 2⁻¹².
    std::int64_t inTableUnits(std::int32_t stored) const;

    std::int64_t _multiplier;
    int _shift = 0;
};

} // namespace gs::kernels::quantized
