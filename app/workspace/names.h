#pragma once

#include "core/rewrite/rule.h"

// Steps point to their rules and passes. Where this program has none of the name, a stand-in that never applies takes
// its place. All of these last until the program ends, and are safe to print.

namespace gs::workspace {

const Rule& ruleKnownAs(const std::string& name, const std::string& law);
const Pass& passKnownAs(const std::string& name, const std::string& summary);
std::string_view lasting(const std::string& text);
/// Throws Failure if the rules do not parse.
const Pass& ownPassFrom(const std::string& name, const Bytes& source);

} // namespace gs::workspace
