#pragma once

#include "core/ir/model.h"

namespace gs::test {

/// Does to a model all that a user can, on a small budget: saves it, runs every pass with its checks, and undoes
/// them. Gives what went wrong, or nothing.
std::string exercise(const Model& model);

} // namespace gs::test
