#pragma once

#include "core/base/limits.h"
#include "core/formats/format.h"

#include <filesystem>

// Models from files and for files, in whichever format. Every error begins with the file's name.

namespace gs {

Result<Bytes> readFile(const std::filesystem::path& path, std::size_t mostBytes = limits::fileBytes);

/// The content decides the format. The name decides only for content that has no identifier.
Result<Opened> readModel(const Bytes& content, const std::filesystem::path& name);
Result<Opened> openModel(const std::filesystem::path& path);

/// The format that a file's extension asks for.
Result<Format> formatFor(const std::filesystem::path& path);
Result<Saved> writeModel(const Model& model, Format format);

/// A path that is safe to print.
std::string printablePath(const std::filesystem::path& path);

} // namespace gs
