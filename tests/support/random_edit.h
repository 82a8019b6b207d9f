#pragma once

#include "core/base/random.h"
#include "core/edit/edits.h"

namespace gs::test {

/// This tries any kind of edit at any place of the main graph, however little sense it makes. Many are refused.
Result<Edit> randomEdit(const Model& model, Random& random);

} // namespace gs::test
