#pragma once

#include "core/debugger/registry.h"

namespace gs {

/// The registry has all the passes that come with Graphstep.
std::unique_ptr<PassRegistry> makeBuiltInRegistry();

} // namespace gs
