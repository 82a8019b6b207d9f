#pragma once

#include <cmath>
#include <cstdint>

namespace gs {

/// A NudgedRange is the numbers that a FakeQuant rounds to. Its range is moved so that zero is one of the steps.
struct NudgedRange {
    float firstStep;
    float lastStep;
    float scale;
    float zeroPoint;

    NudgedRange(float least, float most, std::int64_t bits, bool isNarrow)
        : firstStep(isNarrow ? 1 : 0), lastStep(std::exp2(static_cast<float>(bits)) - 1),
          scale((most - least) / (lastStep - firstStep)),
          zeroPoint(std::round(std::fmin(std::fmax(firstStep - least / scale, firstStep), lastStep))) {}

    float least() const { return (firstStep - zeroPoint) * scale; }
    float most() const { return (lastStep - zeroPoint) * scale; }

    /// The count starts at the least number.
    float stepsTo(float real) const {
        const float clamped = real < least() ? least() : real > most() ? most() : real;
        return std::round((clamped - least()) * (1 / scale));
    }
    /// An empty range gives zeros.
    float rounded(float real) const { return scale == 0 ? 0 : stepsTo(real) * scale + least(); }
};

} // namespace gs
