#pragma once

#include "core/ir/type.h"

// A constant's elements one by one, whatever their type. For showing and spelling them, not for speed.

namespace gs {

using Number = std::variant<std::int64_t, double>;

/// Whether each element is one number in whole bytes.
bool holdsNumbers(ElementType type);
bool isFloat(ElementType type);

Number numberAt(ElementType type, const Bytes& data, std::size_t index);
/// False if the type cannot hold the number.
bool appendNumber(std::string& data, ElementType type, Number number);

double toDouble(Number number);

} // namespace gs
