#include "core/formats/graphdef/constants.h"

#include "core/base/limits.h"
#include "core/base/result.h"
#include "core/base/words.h"

namespace gs::graphdef {
namespace {

/// Each number cut to its lowest `width` bytes.
template <class Numbers>
std::string rawBytesOf(const Numbers& numbers, std::size_t width = sizeof(typename Numbers::value_type)) {
    std::string bytes;
    for (const auto number : numbers)
        bytes.append(reinterpret_cast<const char*>(&number), width);
    return bytes;
}

std::string listedBytes(const proto::Tensor& tensor, ElementType element) {
    switch (element) {
    case ElementType::Float32: return rawBytesOf(tensor.float_val());
    case ElementType::Float64: return rawBytesOf(tensor.double_val());
    case ElementType::Complex64: return rawBytesOf(tensor.scomplex_val());
    case ElementType::Complex128: return rawBytesOf(tensor.dcomplex_val());
    case ElementType::Int64: return rawBytesOf(tensor.int64_val());
    case ElementType::UInt32: return rawBytesOf(tensor.uint32_val());
    case ElementType::UInt64: return rawBytesOf(tensor.uint64_val());
    case ElementType::Bool: return rawBytesOf(tensor.bool_val());
    case ElementType::Float16:
    case ElementType::BFloat16: return rawBytesOf(tensor.half_val(), 2);
    case ElementType::Float8E4M3:
    case ElementType::Float8E5M2: return tensor.float8_val();
    default: return rawBytesOf(tensor.int_val(), info(element).bits / 8);
    }
}

void takeRoom(std::size_t& room, double bytes, const TensorType& type) {
    if (bytes > static_cast<double>(room))
        fail("it claims to be {}, and constants that are filled in may take {} MiB in all", toString(type),
             limits::filledBytes / limits::mebibyte);
    room -= static_cast<std::size_t>(bytes);
}

/// A short list goes on with its last value, and an empty one stands for zeros.
std::string filledIn(std::string bytes, const TensorType& type, std::size_t& room) {
    const std::size_t width = info(type.element).bits / 8;
    const std::size_t size = *type.byteSize();
    if (bytes.size() > size || bytes.size() % width != 0)
        fail("it is {}, but lists {}", toString(type), formatCount(bytes.size() / width, "value"));
    takeRoom(room, static_cast<double>(size - bytes.size()), type);
    const std::string last = bytes.empty() ? std::string(width, '\0') : bytes.substr(bytes.size() - width);
    bytes.reserve(size);
    while (bytes.size() < size)
        bytes += last;
    return bytes;
}

/// As TFLite stores them: a count, offsets, and the characters.
std::string stringTable(const proto::Tensor& tensor, const TensorType& type, std::size_t& room) {
    const auto count = static_cast<std::size_t>(*elementCount(*type.shape));
    const auto& listed = tensor.string_val();
    const auto stringAt = [&](std::size_t index) {
        return listed.empty() ? std::string_view()
                              : listed[static_cast<int>(std::min<std::size_t>(index, listed.size() - 1))];
    };
    takeRoom(room,
             std::max(static_cast<double>(count) - listed.size(), 0.0) *
                 static_cast<double>(stringAt(count).size() + 4),
             type);
    std::string table;
    std::string characters;
    appendRaw(table, static_cast<std::int32_t>(count));
    for (std::size_t index = 0; index <= count; ++index) {
        appendRaw(table, static_cast<std::int32_t>(4 * (count + 2) + characters.size()));
        characters += index < count ? stringAt(index) : "";
    }
    return table + characters;
}

} // namespace

std::optional<ElementType> elementOf(proto::DataType type) {
    constexpr int referenceOffset = proto::DT_FLOAT_REF - proto::DT_FLOAT;
    switch (type % referenceOffset) {
    case proto::DT_FLOAT: return ElementType::Float32;
    case proto::DT_DOUBLE: return ElementType::Float64;
    case proto::DT_HALF: return ElementType::Float16;
    case proto::DT_BFLOAT16: return ElementType::BFloat16;
    case proto::DT_FLOAT8_E4M3FN: return ElementType::Float8E4M3;
    case proto::DT_FLOAT8_E5M2: return ElementType::Float8E5M2;
    case proto::DT_INT8:
    case proto::DT_QINT8: return ElementType::Int8;
    case proto::DT_UINT8:
    case proto::DT_QUINT8: return ElementType::UInt8;
    case proto::DT_INT16:
    case proto::DT_QINT16: return ElementType::Int16;
    case proto::DT_UINT16:
    case proto::DT_QUINT16: return ElementType::UInt16;
    case proto::DT_INT32:
    case proto::DT_QINT32: return ElementType::Int32;
    case proto::DT_UINT32: return ElementType::UInt32;
    case proto::DT_INT64: return ElementType::Int64;
    case proto::DT_UINT64: return ElementType::UInt64;
    case proto::DT_BOOL: return ElementType::Bool;
    case proto::DT_STRING: return ElementType::String;
    case proto::DT_COMPLEX64: return ElementType::Complex64;
    case proto::DT_COMPLEX128: return ElementType::Complex128;
    case proto::DT_RESOURCE: return ElementType::Resource;
    case proto::DT_VARIANT: return ElementType::Variant;
    default: return std::nullopt;
    }
}

std::optional<Shape> shapeOf(const proto::Shape& shape) {
    if (shape.unknown_rank())
        return std::nullopt;
    Shape dims;
    for (const proto::Shape::Dimension& dimension : shape.dim())
        dims.push_back(dimension.size());
    return dims;
}

std::optional<Value> constantOf(proto::Tensor& tensor, std::size_t& room) {
    const std::optional<ElementType> element = elementOf(tensor.dtype());
    const bool isText = element == ElementType::String;
    if (!element || (isText ? !tensor.tensor_content().empty() : info(*element).bits == 0))
        return std::nullopt;
    Value value{.type = {*element, shapeOf(tensor.tensor_shape())}};
    if (!value.type.shape || value.type.shape->size() > limits::rank || !elementCount(*value.type.shape))
        fail("its value has the impossible type {}", shortenText(toString(value.type)));
    std::string content = std::move(*tensor.mutable_tensor_content());
    if (!content.empty() && content.size() != value.type.byteSize())
        fail("it is {}, but holds {}", toString(value.type), formatCount(content.size(), "byte"));
    value.data = Bytes::from(isText            ? stringTable(tensor, value.type, room)
                             : content.empty() ? filledIn(listedBytes(tensor, *element), value.type, room)
                                               : std::move(content));
    return value;
}

} // namespace gs::graphdef
