#include "core/ir/elements.h"

#include <Eigen/Core>

#include <cmath>
#include <utility>

namespace gs {
namespace {

template <class T>
constexpr std::type_identity<T> typeTag;

/// Calls `use` with the C++ type of the elements. False if there is none.
template <class Use>
bool withStoredType(ElementType type, Use use) {
    using enum ElementType;
    switch (type) {
    case Float32: return use(typeTag<float>);
    case Float16: return use(typeTag<Eigen::half>);
    case BFloat16: return use(typeTag<Eigen::bfloat16>);
    case Float64: return use(typeTag<double>);
    case Int8: return use(typeTag<std::int8_t>);
    case Int16: return use(typeTag<std::int16_t>);
    case Int32: return use(typeTag<std::int32_t>);
    case Int64: return use(typeTag<std::int64_t>);
    case Bool:
    case UInt8: return use(typeTag<std::uint8_t>);
    case UInt16: return use(typeTag<std::uint16_t>);
    case UInt32: return use(typeTag<std::uint32_t>);
    case UInt64: return use(typeTag<std::uint64_t>);
    default: return false;
    }
}

} // namespace

bool holdsNumbers(ElementType type) {
    return withStoredType(type, [](auto) { return true; });
}

bool isFloat(ElementType type) {
    return withStoredType(type, []<class T>(std::type_identity<T>) { return !std::is_integral_v<T>; });
}

Number numberAt(ElementType type, const Bytes& data, std::size_t index) {
    Number number;
    withStoredType(type, [&]<class T>(std::type_identity<T>) {
        const T element = std::bit_cast<T>(data.load<std::array<std::byte, sizeof(T)>>(index * sizeof(T)));
        if constexpr (std::is_integral_v<T>)
            number = std::in_range<std::int64_t>(element) ? Number(static_cast<std::int64_t>(element))
                                                          : Number(static_cast<double>(element));
        else
            number = static_cast<double>(element);
        return true;
    });
    return number;
}

bool appendNumber(std::string& data, ElementType type, Number number) {
    return withStoredType(type, [&]<class T>(std::type_identity<T>) {
        if constexpr (std::is_integral_v<T>) {
            const auto* integer = std::get_if<std::int64_t>(&number);
            if (!integer || !std::in_range<T>(*integer) || (type == ElementType::Bool && *integer > 1))
                return false;
            appendRaw(data, static_cast<T>(*integer));
        } else {
            const auto element = static_cast<T>(toDouble(number));
            if (std::isinf(static_cast<double>(element)) != std::isinf(toDouble(number)))
                return false;
            appendRaw(data, element);
        }
        return true;
    });
}

double toDouble(Number number) {
    return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

} // namespace gs
