#pragma once

#include "core/ir/model.h"

namespace gs::test {

/// Does to a model all that a user can, on a small budget: saves it, runs every pass with its checks, and undoes
/// them. Gives what went wrong, or nothing.
std::string exercise(const Model& model);
/// The same with written rules in place of the built-in ones. Text that does not parse has no fault.
std::string exerciseRules(std::string_view graph, std::string_view rules);

} // namespace gs::test
