#pragma once

#include "core/ir/model.h"

namespace gs::test {

/// This does to a model all that a user can, on a small budget: it saves it, runs every pass with its checks, and
/// undoes them. The result says what went wrong, and is empty if nothing did.
std::string exercise(const Model& model);
/// This does the same with written rules in place of the built-in ones. Text that does not parse has no fault.
std::string exerciseRules(std::string_view graph, std::string_view rules);

} // namespace gs::test
