#pragma once

#include "core/formats/format.h"

/// Frozen TensorFlow graphs, as `.pb` or `.pbtxt`.
namespace gs::graphdef {

bool looksLikeText(std::string_view content);
/// It starts with a node, and that with its name.
bool looksLikeBinary(std::string_view content);

/// An error in the text begins with its line and column.
Result<Opened> read(const Bytes& file);

} // namespace gs::graphdef
