#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

#include <nlohmann/json.hpp>

namespace gs::workspace {

using Json = nlohmann::json;

/// The error says at which byte the data is damaged.
Result<Json> decodeCbor(const Bytes& data);

/// The result is null if the value is no map, or has no such key.
const Json& memberOf(const Json& map, const char* key);

} // namespace gs::workspace
