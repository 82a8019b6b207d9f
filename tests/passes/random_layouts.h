#pragma once

#include "core/base/random.h"

#include <string>

namespace gs::test {

enum class Arithmetic : bool { Float, Int8 };

/// The result is a valid model in the text form, as a converter from PyTorch leaves it: its channels come first, and
/// Transposes stand around each convolution and pool.
std::string randomChannelsFirstGraph(Random& random, Arithmetic arithmetic);

} // namespace gs::test
