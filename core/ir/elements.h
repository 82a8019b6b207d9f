#pragma once

#include "core/ir/type.h"

// These functions handle a constant's elements one by one, whatever their type. They are meant for showing and spelling
// elements, and are not fast.

namespace gs {

using Number = std::variant<std::int64_t, double>;

/// A type holds numbers if each element is one number in whole bytes.
bool holdsNumbers(ElementType type);
bool isFloat(ElementType type);

Number numberAt(ElementType type, const Bytes& data, std::size_t index);
/// The result is false if the type cannot hold the number.
bool appendNumber(std::string& data, ElementType type, Number number);

double toDouble(Number number);

} // namespace gs
