#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs {

/// `applyChecked` is for a patch from elsewhere. It refuses one that belongs to another model or would break this
/// model's structure.
Result<void> applyChecked(Model& model, const Patch& patch);

/// `from` reaches `to` if `to` reads one of its results, directly or through other nodes. A node reaches itself.
bool reaches(const Model& model, NodeId from, NodeId to);

} // namespace gs
