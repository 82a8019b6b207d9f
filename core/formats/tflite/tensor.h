#pragma once

#include "core/ir/entities.h"

// These functions convert between a tensor's table and its Value, apart from the data and the indices.

namespace gs::tflite {

Value liftTensor(Record tensor, bool isConstant);
Record lowerTensor(const Value& value);

/// This is the shape that a file has for the tensor, with a size for each dynamic dimension.
Shape storedShapeOf(const Value& value);
/// The shape must fit the value's type. A value of unknown rank gets the rank.
void storeShape(Value& value, const Shape& shape);

} // namespace gs::tflite
