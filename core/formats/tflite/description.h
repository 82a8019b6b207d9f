#pragma once

#include "core/base/result.h"
#include "core/ir/entities.h"

// TFLITE_METADATA, a flatbuffer that describes the main graph's inputs and outputs by their positions.

namespace gs::tflite {

constexpr std::string_view descriptionMetadataName = "TFLITE_METADATA";

/// With an empty description for each of `count` inputs, and as many outputs, that were appended.
Result<Bytes> withPortsAppended(const Bytes& description, std::size_t count);

} // namespace gs::tflite
