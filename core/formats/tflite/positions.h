#pragma once

#include "core/formats/format.h"
#include "core/formats/tflite/numbering.h"

// Metadata that names operators or tensors by their position, and so goes wrong when the graph changes.

namespace gs::tflite {

/// The position in the file of a subgraph other than the first, kept like an operator's `origins`.
constexpr std::string_view graphOriginDetail = "origin";

/// Whether the entry can follow its operators to new positions, for which they must keep their `origins`.
bool followsOperators(const Metadata& entry);
/// Whether the entry holds positions that cannot be followed, and so is true of one structure alone.
bool needsSameStructure(const Metadata& entry);

/// Changes with any operator, any wiring and any tensor's place or size.
std::int64_t fingerprint(const Model& model, const Numbering& numbering);

/// The model's metadata as it is true now. What cannot be made true is left out, with a notice.
std::vector<Metadata> currentMetadata(const Model& model, const Numbering& numbering, Notices& notices);

} // namespace gs::tflite
