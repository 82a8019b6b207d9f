#pragma once

#include "core/base/result.h"
#include "core/ir/entities.h"

// TFLITE_METADATA, a flatbuffer that describes the main graph's inputs and outputs by their positions.

namespace gs::tflite {

constexpr std::string_view descriptionMetadataName = "TFLITE_METADATA";

/// For each port as it is now, the old position whose description it has. One without gets an empty description.
using PortOrigins = std::vector<std::optional<std::size_t>>;

/// The first `kept` ports where they were, and `added` new ones behind them.
PortOrigins portsAppended(std::size_t kept, std::size_t added);

/// Rewrites the description, if the manifest has one.
Result<void> describePorts(Manifest& manifest, const PortOrigins& inputs, const PortOrigins& outputs);

} // namespace gs::tflite
