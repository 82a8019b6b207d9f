#pragma once

#include "core/ir/entities.h"

// A reader may keep what its file says beyond the model, under `asReadDetail`. People are shown these parts of it.
namespace gs::asRead {

constexpr std::string_view nameKey = "name";
constexpr std::string_view dimensionNamesKey = "dimension_names";

/// The result is null unless the details have that field, and it is a T.
template <class T>
const T* get(const Record& details, std::string_view key) {
    const Record* kept = details.get<Record>(asReadDetail);
    return kept ? kept->get<T>(key) : nullptr;
}

void set(Record& details, std::string_view key, Attribute value);

/// This is the type with the names that the file gives its dynamic dimensions, as in "f32[batch,3]". It is safe to
/// print.
std::string typeWithNames(const Value& value);

} // namespace gs::asRead
