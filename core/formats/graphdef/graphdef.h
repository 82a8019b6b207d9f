#pragma once

#include "core/formats/format.h"

/// This reads frozen TensorFlow graphs, as `.pb` or `.pbtxt`.
namespace gs::graphdef {

bool looksLikeText(std::string_view content);
/// A binary graph starts with a node, and the node starts with its name.
bool looksLikeBinary(std::string_view content);

/// An error in the text begins with its line and column.
Result<Opened> read(const Bytes& file);

} // namespace gs::graphdef
