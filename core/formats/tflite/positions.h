#pragma once

#include "core/formats/format.h"
#include "core/formats/tflite/numbering.h"

// Some metadata names operators or tensors by their position, and so goes wrong when the graph changes.

namespace gs::tflite {

/// This detail keeps the position in the file of a subgraph other than the first, like an operator's `origins`.
constexpr std::string_view graphOriginDetail = "origin";

/// This tells whether the entry can follow its operators to new positions, for which they must keep their `origins`.
bool followsOperators(const Metadata& entry);
/// This tells whether the entry holds positions that cannot be followed, and so is true of one structure alone.
bool needsSameStructure(const Metadata& entry);

/// The fingerprint changes with any operator, any wiring and any tensor's place or size.
std::int64_t fingerprint(const Model& model, const Numbering& numbering);

/// The result is the model's metadata as it is true now. What cannot be made true is left out, with a notice.
std::vector<Metadata> currentMetadata(const Model& model, const Numbering& numbering, Notices& notices);

} // namespace gs::tflite
