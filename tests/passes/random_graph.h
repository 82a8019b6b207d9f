#pragma once

#include "core/base/random.h"

#include <string>

namespace gs::test {

/// The result is a valid float model in the text form, dense with the patterns that rules look for and with near
/// misses.
std::string randomGraph(Random& random);

} // namespace gs::test
