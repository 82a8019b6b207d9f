#pragma once

#include "core/verify/verdict.h"

namespace gs {

enum class Precision : std::uint8_t {
    /// Data was only moved.
    BitExact,
    /// |a - b| <= tolerance * (rms(b) / 10 + |b|)
    PerElement,
    /// |a - b| <= tolerance * max |b|, for whole sequences and models, where rounding adds up.
    OfLargest,
};

constexpr double defaultTolerance = 1e-4;

struct TensorComparison {
    Verdict verdict;
    /// The largest finite magnitude in `before`, if it holds floats that were computed.
    double largest = 0;
};

/// "Not checked" if the tensors hold no number to compare.
TensorComparison compare(const std::string& name, const Tensor& before, const Tensor& after, Precision precision,
                         double tolerance);

/// One verdict for two: a difference outweighs an agreement, which outweighs having had nothing to compare.
Verdict mergeVerdicts(Verdict first, Verdict second);

} // namespace gs
