#pragma once

#include "core/diff/matching.h"
#include "core/ops/schema.h"

// A float model and its quantized twin differ in nearly every tensor, and yet in one thing only: their precision.
namespace gs::diff {

/// Such an option only says how quantized numbers are handled.
bool describesPrecision(const FieldSpec& field);
/// The result is empty if the option is not set and has no default.
std::optional<Attribute> valueOf(const FieldSpec& field, const Record& attributes);

/// This tells whether two tensors of one shape hold real values in other element types, or at other scales.
bool differInPrecision(const Value& before, const Value& after);

/// Both must be constants that differ in precision. The result is empty if the second is the first, rounded. Otherwise
/// it says how far apart they are.
std::optional<std::string> changeBeyondRounding(const Value& before, const Value& after);

/// This tells whether a matched tensor or weight has another element type, a port has another scale, or floats are
/// quantized in other places.
bool changesPrecision(const Model& first, const Model& second, const Matching& matching);

} // namespace gs::diff
