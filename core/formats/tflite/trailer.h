#pragma once

#include "core/ir/entities.h"

// A trailer is what follows a model in its file: a zip of associated files, or an accelerator's code. Both are found
// through offsets from the start of the file, which must follow when the model grows or shrinks.

namespace gs::tflite {

/// The trailer is the file from `modelEnd` on. This fails if it is a zip that was cut off.
Trailer liftTrailer(const Bytes& file, std::size_t modelEnd);

/// The result is the trailer as it must be at another offset.
Bytes movedTrailer(const Trailer& trailer, std::size_t offset);

/// This tells whether the node's options locate code in the trailer.
bool pointsIntoTrailer(const Node& node);
/// The result is such a node's options, for a trailer at another offset.
Bytes movedOptions(const Node& node, const Trailer& trailer, std::size_t offset);

} // namespace gs::tflite
