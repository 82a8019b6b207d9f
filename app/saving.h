#pragma once

#include "core/base/bytes.h"
#include "core/base/result.h"

#include <filesystem>

namespace gs {

/// Writes the file whole or not at all: until the last byte is on disk, an old file of that name stays as it is.
Result<void> saveAtomically(const std::filesystem::path& path, const Pieces& pieces);

/// With the folders above it. One that is there already is fine.
Result<void> makeFolder(const std::filesystem::path& folder);

} // namespace gs
