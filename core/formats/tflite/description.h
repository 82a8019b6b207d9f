#pragma once

#include "core/base/result.h"
#include "core/ir/entities.h"

// TFLITE_METADATA is a flatbuffer that describes the main graph's inputs and outputs by their positions.

namespace gs::tflite {

constexpr std::string_view descriptionMetadataName = "TFLITE_METADATA";

/// For each port, this gives the old position whose description it has. A port without one gets an empty description.
using PortOrigins = std::vector<std::optional<std::size_t>>;

/// The first `kept` ports stay where they were, and `added` new ones follow them.
PortOrigins portsAppended(std::size_t kept, std::size_t added);

/// This rewrites the description, if the manifest has one.
Result<void> describePorts(Manifest& manifest, const PortOrigins& inputs, const PortOrigins& outputs);

} // namespace gs::tflite
