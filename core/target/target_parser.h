#pragma once

#include "core/target/target.h"

namespace gs {

/// `readBase` gives the target that this one extends. A Failure's message starts with the line and the column.
Target parseTarget(std::string_view source, const std::function<Target(const std::string&)>& readBase);

} // namespace gs
