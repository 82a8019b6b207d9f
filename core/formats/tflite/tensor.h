#pragma once

#include "core/ir/entities.h"

// These functions convert between a tensor's table and its Value, apart from the data and the indices.

namespace gs::tflite {

Value liftTensor(Record tensor, bool isConstant);
Record lowerTensor(const Value& value);

} // namespace gs::tflite
