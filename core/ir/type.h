#pragma once

#include "core/ir/attribute.h"

#include <optional>
#include <span>
#include <string>
#include <vector>

namespace gs {

enum class ElementType : std::uint8_t {
    Float32,
    Float16,
    BFloat16,
    Float64,
    Float8E4M3,
    Float8E5M2,
    Int2,
    Int4,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt4,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Bool,
    String,
    Complex64,
    Complex128,
    Resource,
    Variant,
    GgmlQ40,
    GgmlQ41,
    GgmlQ80,
    GgmlQ81,
    MxFloat4,
    MxInt8,
    /// The type comes from a newer schema. The value's details keep its number.
    Unknown,
};

struct ElementInfo {
    ElementType type;
    /// The text form uses this name, such as "f32".
    std::string_view name;
    /// The schemas use this name, such as "FLOAT32".
    std::string_view symbol;
    /// This is 0 where the size of the data does not follow from the shape.
    std::size_t bits;
};

std::span<const ElementInfo> elementTypes();
const ElementInfo& info(ElementType type);
std::optional<ElementType> elementWithSymbol(std::string_view symbol);

using Dim = std::int64_t;
using Shape = std::vector<Dim>;
/// Two dynamic dimensions are equal only where that is proven, so `==` on shapes says less than it seems to.
constexpr Dim dynamicDim = -1;

bool isStatic(const Shape& shape);
/// There is no count if a dimension is dynamic, or if the count is past the limit.
std::optional<std::int64_t> elementCount(std::span<const Dim> shape);

struct TensorType {
    ElementType element = ElementType::Float32;
    /// A tensor of unknown rank has no shape.
    std::optional<Shape> shape;

    /// The size is known only if the shape is static and the elements have a fixed size.
    std::optional<std::size_t> byteSize() const;
    bool operator==(const TensorType&) const = default;
};

/// Two types are compatible if one tensor could have both.
bool compatible(const TensorType& a, const TensorType& b);

/// A shape refines another if it says all that the other does.
bool refines(const std::optional<Shape>& shape, const std::optional<Shape>& other);
/// The result says all that either does. Where the two cannot both hold, it is the first.
std::optional<Shape> mostPrecise(std::optional<Shape> shape, const std::optional<Shape>& other);
/// The result says only what both do.
std::optional<Shape> whatBothHave(std::optional<Shape> shape, const std::optional<Shape>& other);

/// A shape is written as "[1,?,3]".
std::string toString(const Shape& shape);
/// A type is written as "f32[1,?,3]", or as "f32[*]" if its rank is unknown.
std::string toString(const TensorType& type);

/// A real number is scale × (stored − zeroPoint). There is one such pair for the tensor, or one for each index along
/// `axis`.
struct Quantization {
    Floats scale;
    Ints zeroPoint;
    std::int64_t axis = 0;
    /// These are the file's other fields: recorded ranges, and blockwise or custom schemes.
    Record more;

    bool empty() const { return *this == Quantization{}; }
    /// The result is true if a stored number means the same under both. Recorded ranges do not count.
    bool sameMeaning(const Quantization& other) const;
    bool operator==(const Quantization& other) const;
};

} // namespace gs
