#pragma once

#include "core/rewrite/rule.h"

namespace gs::language {

constexpr const char* suffix = ".gsrule";

/// An error starts with the line and the column, as in "3:14: ".
Result<std::vector<Rule>> rulesFrom(std::string_view source);
/// This makes a built-in rule that reads best in this language.
Rule builtIn(std::string_view source, std::string_view example);

} // namespace gs::language
