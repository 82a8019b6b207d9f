#pragma once

#include "core/base/result.h"
#include "core/ir/overlay.h"

/// These functions handle single parts of the text form, as a user types them into a field. An error is one line,
/// without a position.
namespace gs::text {

/// Several values with commas between them are a list, with or without brackets.
Result<Attribute> parseAttribute(std::string_view source);
/// The source is a type such as "f32[1,?,3]", or only a shape such as "1x?x3", which then takes `element`.
Result<TensorType> parseType(std::string_view source, ElementType element);
/// The source lists the elements, with or without brackets. A tensor of rank 0 or 1 gets the shape that they need.
Result<std::pair<TensorType, Bytes>> parseElements(std::string_view source, TensorType type);

// These two write in full and on one line, so that the text reads back.
std::string spell(const Overlay& model, const Attribute& attribute);
std::string spellElements(const Overlay& model, const Value& constant);

} // namespace gs::text
