#pragma once

#include "core/formats/disk.h"
#include "core/formats/registry.h"

// These read and write models in whichever format. An error from reading begins with the file's name.
namespace gs {

/// The content decides the format. The name decides only for content that has no identifier.
Result<Opened> readModel(const Bytes& content, const std::filesystem::path& name);
Result<Opened> openModel(const std::filesystem::path& path);

/// The extension of the path picks the format that a model is written in.
Result<Format> formatFor(const std::filesystem::path& path);
Result<Saved> writeModel(const Model& model, Format format);

} // namespace gs
