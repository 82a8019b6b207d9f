#pragma once

#include "core/verify/experiment.h"

namespace gs {

/// The result has a smaller type for each input that is an image. It is empty unless both programs do to an image of
/// that size what they do to the large one: the same at its borders, and the same in between.
std::map<ValueId, TensorType> smallImagesFor(const Experiment& experiment);

} // namespace gs
