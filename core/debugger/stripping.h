#pragma once

#include "core/ir/model.h"

namespace gs {

/// The patch drops what only people and tools read: the names of inner tensors and graphs, recorded ranges, and
/// converters' notes. Ports, signatures and all that a runtime reads stay.
Patch stripDebugData(const Model& model);

} // namespace gs
