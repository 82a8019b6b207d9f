#pragma once

#include "core/interpreter/shape_trace.h"

namespace gs {

/// This follows the shapes through the model, from those that are stored for its inputs.
ShapeTrace traceAtStoredSizes(const Model& model);

/// To store a shape for a port of unknown rank changes the model's interface.
enum class UnrankedOutputs : bool { Stay, GetShapes };

/// A file stores a size for each dynamic dimension, and TFLite Micro reads no other. The patch makes those the true
/// ones, at the sizes that the inputs are stored with.
Patch trueStoredShapes(const Model& model, UnrankedOutputs outputs = UnrankedOutputs::Stay);

} // namespace gs
