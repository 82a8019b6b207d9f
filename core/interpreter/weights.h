#pragma once

#include "core/interpreter/tensor.h"
#include "core/ir/elements.h"

#include <array>

namespace gs {

/// A constant's numbers, for a person to look at: dense, and each in whole bytes.
struct Weights {
    Tensor stored;
    /// Empty unless it fits the tensor.
    Quantization quantization;

    Number storedAt(std::size_t index) const { return numberAt(stored.type.element, stored.data, index); }
    /// With its scale and zero point applied.
    double realAt(std::size_t index) const;
};

Result<Weights> weightsOf(const Value& constant);

/// Of the real values that are finite.
struct Statistics {
    double least = 0;
    double most = 0;
    double mean = 0;
    double deviation = 0;
    std::size_t count = 0;
    std::size_t zeros = 0;
    /// The NaNs and infinities, which count nowhere else.
    std::size_t notFinite = 0;
    /// Equal parts from the least to the most.
    std::array<std::size_t, 32> histogram{};
};

Statistics statisticsOf(const Weights& weights);

} // namespace gs
