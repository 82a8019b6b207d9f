#pragma once

#include "core/ir/entities.h"

#include <graphdef.pb.h>

// These functions throw Failure.

namespace gs::graphdef {

/// The result is empty for a type that TFLite lacks.
std::optional<ElementType> elementOf(proto::DataType type);
std::optional<Shape> shapeOf(const proto::Shape& shape);

/// This moves the bytes out of the tensor. Bytes that it has to fill in are subtracted from `room`. The result is empty
/// for a type without plain elements.
std::optional<Value> constantOf(proto::Tensor& tensor, std::size_t& room);

} // namespace gs::graphdef
