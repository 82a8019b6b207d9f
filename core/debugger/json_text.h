#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>

namespace gs {

/// Users keep reports and compare them as text, so their layout must not change with a library's taste.
/// A whole number has no ".0", and the bracket that closes an empty list has a line of its own.
std::string formatJson(const nlohmann::json& json);

} // namespace gs
