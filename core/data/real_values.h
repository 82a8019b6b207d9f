#pragma once

#include "core/interpreter/tensor.h"

// These functions take tensors to the real numbers that they stand for, and back. So tensors of any types can meet.
namespace gs {

/// A Grid is the real numbers that a tensor with one scale can store.
struct Grid {
    float scale = 1;
    std::int64_t zeroPoint = 0;
    std::int64_t leastStored = 0;
    std::int64_t mostStored = 0;

    /// There is no grid for floats, for integers without a scale, or for a scale for each channel.
    static std::optional<Grid> of(ElementType element, const Quantization& quantization);
    static std::optional<Grid> of(const Value& value) { return of(value.type.element, value.quantization); }

    /// The nearest stored number may be outside the range. NaN stands for zero.
    std::int64_t nearest(float real) const;
    std::int64_t clamp(std::int64_t stored) const;
    float realOf(std::int64_t stored) const { return scale * static_cast<float>(stored - zeroPoint); }
    float leastReal() const { return realOf(leastStored); }
    float mostReal() const { return realOf(mostStored); }

    bool operator==(const Grid&) const = default;
};

/// Floats and tensors with a grid hold real values. Indices and flags do not.
bool holdsRealValues(const Value& value);

/// The tensor must hold plain numbers. Those without a grid are taken as they are.
Tensor asFloats(const Tensor& tensor);

struct Converted {
    Tensor tensor;
    /// This many real values were outside the range of the grid.
    std::size_t clipped = 0;
};

/// This gives the tensor's numbers in the element type of the value. A tensor of that type is taken as it is, unless it
/// has a scale of its own. It fails where the numbers do not fit, or could mean two things.
Converted convertFor(const Value& value, const Tensor& tensor);

/// The result has the value's type, and stands for zeros. A dynamic dimension gets the size 1.
Tensor realZerosFor(const Value& value);

} // namespace gs
