#pragma once

#include "core/base/result.h"
#include "core/ir/model.h"

namespace gs {

/// A command names a node by the name of its first result, or as `#12` where that name is not its alone.
/// Numbers are the same whenever the same steps are made from the same file.
std::string addressOf(const Model& model, NodeId node);
Result<NodeId> nodeAt(const Model& model, std::string_view address);

} // namespace gs
