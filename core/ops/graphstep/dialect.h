#pragma once

#include "core/ops/dialect.h"

/// These operators are Graphstep's own. Only the text form and workspaces can hold them.
namespace gs::graphstep {

const Dialect& dialect();

} // namespace gs::graphstep
