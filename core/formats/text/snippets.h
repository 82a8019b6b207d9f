#pragma once

#include "core/base/result.h"
#include "core/ir/overlay.h"

/// Single parts of the text form, as a user types them into a field. Errors are one line, without a position.
namespace gs::text {

/// Several that commas separate are a list, with or without brackets.
Result<Attribute> parseAttribute(std::string_view source);
/// "f32[1,?,3]", or a shape alone such as "1x?x3", which takes the element that is given.
Result<TensorType> parseType(std::string_view source, ElementType element);
/// Elements in a row, with or without brackets. A tensor of rank 0 or 1 gets the shape that they need.
Result<std::pair<TensorType, Bytes>> parseElements(std::string_view source, TensorType type);

// In full and on one line, so that they read back.
std::string spell(const Overlay& model, const Attribute& attribute);
std::string spellElements(const Overlay& model, const Value& constant);

} // namespace gs::text
