#pragma once

#include "core/ops/op.h"

namespace gs {

/// The result is one sentence on what the operator does.
std::string_view descriptionOf(Op op);

} // namespace gs
