#pragma once

#include "core/ir/overlay.h"

namespace gs {

/// The lowest version of the node's operator that has what the node uses, going by types and attributes.
std::int32_t neededVersion(const Overlay& model, const Node& node);

/// The version that the node is saved with.
std::int32_t versionOf(const Overlay& model, const Node& node);

} // namespace gs
