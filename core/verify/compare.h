#pragma once

#include "core/verify/verdict.h"

namespace gs {

enum class Precision : std::uint8_t {
    /// The bits must be equal, since data was only moved.
    BitExact,
    /// Each element must satisfy |a - b| <= tolerance * (rms(b) / 10 + |b|).
    PerElement,
    /// Each element must satisfy |a - b| <= tolerance * max |b|. This suits whole sequences and models, where rounding
    /// adds up.
    OfLargest,
};

constexpr double defaultTolerance = 1e-4;

struct TensorComparison {
    Verdict verdict;
    /// This is the largest finite magnitude in `before`, if it holds floats that were computed.
    double largest = 0;
};

/// The verdict's error is the least tolerance that would pass. Empty tensors of one type are the same, and tensors that
/// hold nothing but NaN are not checked.
TensorComparison compare(const std::string& name, const Tensor& before, const Tensor& after, Precision precision,
                         double tolerance);

/// A difference outweighs an agreement, which outweighs having had nothing to compare.
Verdict mergeVerdicts(Verdict first, Verdict second);

} // namespace gs
