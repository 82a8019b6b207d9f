#pragma once

#include "core/formats/tflite/buffers.h"
#include "core/formats/tflite/numbering.h"
#include "core/ir/assembly.h"

// TensorFlow Lite Micro can compress tensors. A file lists them in its metadata by index; in a model, each carries its
// own table as the detail `lookup_table`, so that it survives any renumbering.

namespace gs::tflite {

constexpr std::string_view compressionMetadataName = "COMPRESSION_METADATA";
constexpr std::string_view lookupTableDetail = "lookup_table";

void liftCompression(const Bytes& metadata, Assembly& parts, BufferReader& buffers);
Bytes lowerCompression(const Bytes& oldMetadata, const Model& model, const Numbering& numbering, BufferWriter& buffers);

} // namespace gs::tflite
