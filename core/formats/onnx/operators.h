#pragma once

#include "core/formats/onnx/messages.h"

// These functions take a node's operator and its plain attributes from ONNX's message, and put them back.
namespace gs::onnx {

/// The result is such as "onnx.Conv" or "com.microsoft.QGemm".
std::string qualifiedNameOf(const proto::NodeProto& source);

/// The node is an unknown one unless Graphstep knows the operator, its operands and all its attributes. What the node
/// takes, `source` loses. Attributes that hold graphs or tensors are left to the caller.
Node takeOperator(proto::NodeProto& source, std::int32_t opset);
/// The node gets the attributes only to be shown, and `source` keeps them.
Node opaqueOperatorOf(const proto::NodeProto& source, Op op);

/// The result has the node's rest, its operator and its plain attributes.
proto::NodeProto messageOf(const Node& node);

/// The attribute is added if the message lacks it.
proto::AttributeProto& attributeNamed(proto::NodeProto& message, const std::string& name);

} // namespace gs::onnx
