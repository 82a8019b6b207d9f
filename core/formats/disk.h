#pragma once

#include "core/base/bytes.h"
#include "core/base/limits.h"
#include "core/base/result.h"

#include <filesystem>
#include <stop_token>

// These move bytes from and to the disk. Every error begins with the file's name.
namespace gs {

/// The result is safe to print.
std::string printablePath(const std::filesystem::path& path);
/// The result is the same error, with the file's name in front of its message.
Error errorInFile(const std::filesystem::path& path, Error cause);

/// The letter case does not matter. The suffix begins with its dot.
bool hasSuffix(const std::filesystem::path& path, std::string_view suffix);

/// The path may also be that of a pipe.
Result<Bytes> readFile(const std::filesystem::path& path, std::size_t mostBytes = limits::fileBytes);

/// The file is written whole or not at all. Until the last byte is on disk, an old file of that name stays as it is,
/// and so it does if the write fails or is stopped. A pipe or a device is written to, and never replaced.
Result<void> saveAtomically(const std::filesystem::path& path, const Pieces& pieces, const std::stop_token& stop = {});

/// This also makes the folders above it. A folder that is there already is no error.
Result<void> makeFolder(const std::filesystem::path& folder);

} // namespace gs
