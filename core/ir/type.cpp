#include "core/ir/type.h"

#include "core/base/limits.h"

#include <algorithm>
#include <array>

namespace gs {

std::span<const ElementInfo> elementTypes() {
    using enum ElementType;
    // In the order of the enum.
    static constexpr auto table = std::to_array<ElementInfo>({
        {Float32, "f32", "FLOAT32", 32},
        {Float16, "f16", "FLOAT16", 16},
        {BFloat16, "bf16", "BFLOAT16", 16},
        {Float64, "f64", "FLOAT64", 64},
        {Float8E4M3, "f8e4m3", "FLOAT8_E4M3FN", 8},
        {Float8E5M2, "f8e5m2", "FLOAT8_E5M2", 8},
        {Int2, "i2", "INT2", 2},
        {Int4, "i4", "INT4", 4},
        {Int8, "i8", "INT8", 8},
        {Int16, "i16", "INT16", 16},
        {Int32, "i32", "INT32", 32},
        {Int64, "i64", "INT64", 64},
        {UInt4, "u4", "UINT4", 4},
        {UInt8, "u8", "UINT8", 8},
        {UInt16, "u16", "UINT16", 16},
        {UInt32, "u32", "UINT32", 32},
        {UInt64, "u64", "UINT64", 64},
        {Bool, "bool", "BOOL", 8},
        {String, "string", "STRING", 0},
        {Complex64, "c64", "COMPLEX64", 64},
        {Complex128, "c128", "COMPLEX128", 128},
        {Resource, "resource", "RESOURCE", 0},
        {Variant, "variant", "VARIANT", 0},
        {GgmlQ40, "ggml_q4_0", "GGML_Q4_0", 0},
        {GgmlQ41, "ggml_q4_1", "GGML_Q4_1", 0},
        {GgmlQ80, "ggml_q8_0", "GGML_Q8_0", 0},
        {GgmlQ81, "ggml_q8_1", "GGML_Q8_1", 0},
        {MxFloat4, "mxfp4", "MXFP4", 0},
        {MxInt8, "mxint8", "MXINT8", 0},
        {Unknown, "unknown", "", 0},
    });
    static_assert(table.size() == static_cast<std::size_t>(Unknown) + 1);
    return table;
}

const ElementInfo& info(ElementType type) {
    return elementTypes()[static_cast<std::size_t>(type)];
}

std::optional<ElementType> elementWithSymbol(std::string_view symbol) {
    for (const ElementInfo& element : elementTypes())
        if (element.symbol == symbol)
            return element.type;
    return std::nullopt;
}

bool isStatic(const Shape& shape) {
    return std::ranges::none_of(shape, [](Dim dim) { return dim < 0; });
}

std::optional<std::int64_t> elementCount(std::span<const Dim> shape) {
    // Zeros are left out of the limit, so that no product of some of the dimensions overflows either.
    std::int64_t count = 1;
    bool isEmpty = false;
    for (const Dim dim : shape) {
        if (dim < 0 || dim > limits::elements / count)
            return std::nullopt;
        isEmpty |= dim == 0;
        count *= std::max<Dim>(dim, 1);
    }
    return isEmpty ? 0 : count;
}

std::optional<std::size_t> TensorType::byteSize() const {
    const auto count = shape ? elementCount(*shape) : std::nullopt;
    if (!count || info(element).bits == 0)
        return std::nullopt;
    return (static_cast<std::size_t>(*count) * info(element).bits + 7) / 8;
}

bool compatible(const TensorType& a, const TensorType& b) {
    const auto mayBeEqual = [](Dim x, Dim y) { return x == y || x == dynamicDim || y == dynamicDim; };
    return a.element == b.element && (!a.shape || !b.shape || std::ranges::equal(*a.shape, *b.shape, mayBeEqual));
}

bool refines(const std::optional<Shape>& shape, const std::optional<Shape>& other) {
    const auto fits = [](Dim dim, Dim asked) { return asked == dynamicDim || dim == asked; };
    return !other || (shape && std::ranges::equal(*shape, *other, fits));
}

std::optional<Shape> mostPrecise(std::optional<Shape> shape, const std::optional<Shape>& other) {
    if (!shape)
        return other;
    if (other && compatible({{}, shape}, {{}, other}))
        std::ranges::transform(*shape, *other, shape->begin(), std::ranges::max);
    return shape;
}

std::optional<Shape> whatBothHave(std::optional<Shape> shape, const std::optional<Shape>& other) {
    if (!shape || !other || shape->size() != other->size())
        return std::nullopt;
    std::ranges::transform(*shape, *other, shape->begin(), [](Dim a, Dim b) { return a == b ? a : dynamicDim; });
    return shape;
}

std::string toString(const Shape& shape) {
    std::string text = "[";
    for (const Dim dim : shape)
        text += (text.size() > 1 ? "," : "") + (dim == dynamicDim ? "?" : std::to_string(dim));
    return text + "]";
}

std::string toString(const TensorType& type) {
    return std::string(info(type.element).name) + (type.shape ? toString(*type.shape) : "[*]");
}

bool Quantization::sameMeaning(const Quantization& other) const {
    if (more.has("details") || other.more.has("details"))
        return *this == other;
    if (scale.empty() && other.scale.empty())
        return true;
    return sameBits(scale, other.scale) && zeroPoint == other.zeroPoint && (scale.size() == 1 || axis == other.axis);
}

bool Quantization::operator==(const Quantization& other) const {
    return sameBits(scale, other.scale) && zeroPoint == other.zeroPoint && axis == other.axis && more == other.more;
}

} // namespace gs
