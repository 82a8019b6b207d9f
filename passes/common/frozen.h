#pragma once

#include "core/rewrite/builder.h"

namespace gs::passes {

/// A frozen graph keeps arithmetic on its constants. This computes a value that a few operators make of constants
/// alone, in any dialect, and is empty for any other. They become part of the step's region.
std::optional<Tensor> frozenValueOf(ValueRef value, Builder& builder);

/// The result is empty unless the value is frozen, and of f32.
std::optional<Floats> frozenFloatsOf(ValueRef value, Builder& builder);

} // namespace gs::passes
