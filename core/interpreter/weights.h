#pragma once

#include "core/interpreter/tensor.h"
#include "core/ir/elements.h"
#include "core/ir/model.h"

#include <array>

namespace gs {

/// Weights are a constant's numbers, unpacked for a person to look at: dense, and each in whole bytes.
struct Weights {
    Tensor stored;
    /// The quantization is empty unless it fits the tensor.
    Quantization quantization;

    Number storedAt(std::size_t index) const { return numberAt(stored.type.element, stored.data, index); }
    /// This is the place of the element's scale. There must be one.
    std::size_t channelOf(std::size_t index) const;
    /// The result has the scale and the zero point applied.
    double realAt(std::size_t index) const;
    Floats reals() const;
};

Result<Weights> weightsOf(const Value& constant);

/// Such a node gives the real values that it takes, in another type or at another scale.
bool convertsPrecision(const Node& node);
/// The result is the value itself if it is a constant, or the constant that it is widened from. It may be empty.
ValueId constantBehind(const Model& model, ValueId value);
/// The result is empty unless there is a constant behind the value, with floats or with scales.
std::optional<Weights> realWeightsBehind(const Model& model, ValueId value);

/// Statistics describe those real values of a constant that are finite.
struct Statistics {
    double least = 0;
    double most = 0;
    double mean = 0;
    double deviation = 0;
    std::size_t count = 0;
    std::size_t zeros = 0;
    /// This counts the NaNs and infinities, which count nowhere else.
    std::size_t notFinite = 0;
    /// The bins divide the range from the least value to the greatest into equal parts.
    std::array<std::size_t, 32> histogram{};
};

Statistics statisticsOf(const Weights& weights);

/// A Tensor has an element of under a byte in the low bits of one, without its sign. The result is i8 or u8.
Tensor inWholeBytes(const Tensor& narrow);

} // namespace gs
