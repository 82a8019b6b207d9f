#pragma once

#include "core/ir/entities.h"

// What follows a model in its file: a zip of associated files, or an accelerator's code. Both are found through offsets
// from the start of the file, which must follow when the model grows or shrinks.

namespace gs::tflite {

/// The file from `modelEnd` on. Fails if that is a zip that was cut off.
Trailer liftTrailer(const Bytes& file, std::size_t modelEnd);

/// The trailer as it must be at another offset.
Bytes movedTrailer(const Trailer& trailer, std::size_t offset);

/// Whether the node's options locate code in the trailer.
bool pointsIntoTrailer(const Node& node);
/// Such a node's options for a trailer at another offset.
Bytes movedOptions(const Node& node, const Trailer& trailer, std::size_t offset);

} // namespace gs::tflite
