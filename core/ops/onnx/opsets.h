#pragma once

#include "core/ops/op.h"

namespace gs::onnx {

/// The result is the first operator set that has the operator.
std::int32_t firstOpsetOf(Op op);

/// This says why a file of that operator set cannot hold the node as it is spelled. It is empty if one can.
std::optional<std::string> whyNotIn(std::int32_t opset, const Node& node);

} // namespace gs::onnx
