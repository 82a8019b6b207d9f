#pragma once

#include "core/formats/format.h"

#include <filesystem>

namespace gs::onnx {

/// ONNX has no identifier, so this goes by the first fields.
bool looksLikeModel(std::string_view content);

/// Tensors whose data is in other files are read from the folder of `path`.
Result<Opened> read(const Bytes& content, const std::filesystem::path& path);

/// All data goes into the one file.
Result<Saved> write(const Model& model);

} // namespace gs::onnx
