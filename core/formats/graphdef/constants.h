#pragma once

#include "core/ir/entities.h"

#include <graphdef.pb.h>

// These throw Failure.

namespace gs::graphdef {

/// Nothing for a type that TFLite lacks.
std::optional<ElementType> elementOf(proto::DataType type);
std::optional<Shape> shapeOf(const proto::Shape& shape);

/// Takes the tensor's bytes. What it has to fill in is taken from `room`. Nothing for a type without plain elements.
std::optional<Value> constantOf(proto::Tensor& tensor, std::size_t& room);

} // namespace gs::graphdef
