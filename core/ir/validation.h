#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs {

/// Applies a patch from elsewhere, unless it is of another model or would break this one's structure.
Result<void> applyChecked(Model& model, const Patch& patch);

/// Whether the node, or one behind it, reads what `from` gives. A node reaches itself.
bool reaches(const Model& model, NodeId from, NodeId to);

} // namespace gs
