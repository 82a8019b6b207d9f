#pragma once

#include "core/data/real_values.h"
#include "core/rewrite/builder.h"

namespace gs::passes {

/// A Storage is how a tensor holds real numbers: as f32, or as integers with one scale.
struct Storage {
    ElementType element = ElementType::Float32;
    float scale = 1;
    std::int64_t zeroPoint = 0;

    /// The result is empty for any other tensor.
    static std::optional<Storage> of(const Value& value);
    /// This is the finest storage of an integer type that holds the range and zero. That of i16 has no zero point.
    static Storage covering(ElementType element, Interval range);

    bool isFloat() const { return element == ElementType::Float32; }
    Quantization quantization() const;
    /// The value has no name yet.
    Value declare(std::optional<Shape> shape) const {
        return {.type = {element, shape}, .quantization = quantization()};
    }
    /// The value is a constant with the nearest numbers that the storage has.
    Value store(const Shape& shape, Floats reals) const;

    // These three are for integers only.
    Interval range() const;
    /// The result has the same real numbers in i8 or u8. The storage must be one of the two.
    Storage shiftedTo(ElementType byte) const;
    /// This tells whether both hold just the same real numbers.
    bool hasNumbersOf(const Storage& other) const { return scale == other.scale && range() == other.range(); }

    bool operator==(const Storage&) const = default;
};

/// The node's one result has that storage.
ValueRef addStored(Builder& builder, const Draft& draft, const std::string& name, const Storage& storage);

/// This drafts an ADD or a SUB that takes any scales.
Draft integerSum(Op op, ValueRef left, ValueRef right);

/// These are the real numbers of a constant of any type, or of what a Dequantize makes of one. The result is empty for
/// any other value.
std::optional<Floats> realNumbersOf(const Model& model, ValueId value);

} // namespace gs::passes
