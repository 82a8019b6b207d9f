#pragma once

#include "core/rewrite/rule.h"

#include <filesystem>

namespace gs::language {

constexpr const char* suffix = ".gsrule";

/// An error starts with the line and the column, as in "3:14: ".
Result<std::vector<Rule>> rulesFrom(std::string_view source);
/// Steps and plans point at it, so it lasts as long as the program. The same text gives the same pass.
Result<const Pass*> passFrom(const std::string& name, std::string_view source, const std::string& file = {});
/// Named after the file's stem. An error starts with the file's name.
Result<const Pass*> openRules(const std::filesystem::path& path);

/// For a built-in rule that reads best in this language.
Rule builtIn(std::string_view source, std::string_view example);

} // namespace gs::language
