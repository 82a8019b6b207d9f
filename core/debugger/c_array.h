#pragma once

#include "core/formats/format.h"
#include "core/target/target.h"

#include <filesystem>

namespace gs {

/// This turns the model's TFLite file into C++ source and its header. Their identifiers start with the path's stem.
Saved asCArray(const Saved& file, const Model& model, const Target& target, const std::filesystem::path& path);

/// Only a header that begins with this may be written over.
constexpr std::string_view cArrayBanner = "// Graphstep has written this file from a model.";

} // namespace gs
