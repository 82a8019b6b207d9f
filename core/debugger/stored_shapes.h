#pragma once

#include "core/ir/model.h"

namespace gs {

/// A file stores a size for each dynamic dimension, and TFLite Micro reads no other. The patch makes those the true
/// ones, at the sizes that the inputs are stored with.
Patch trueStoredShapes(const Model& model);

} // namespace gs
