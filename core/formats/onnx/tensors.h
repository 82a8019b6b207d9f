#pragma once

#include "core/formats/onnx/messages.h"

// These functions take types and constants from ONNX's messages, and put them back.
namespace gs::onnx {

/// A sequence, a map or an optional is a `Variant` of unknown rank. Without a declaration, the element is `Unknown`.
TensorType typeIn(const proto::ValueInfoProto& declaration);

/// The value gets the type and the rest of the declaration, which stands in the list that `key` names.
void takeDeclaration(Value& value, proto::ValueInfoProto declaration, std::string_view key);
/// This is called once the value has its final type. It drops the rests that say no more than that type does.
void settleDeclarations(Value& value);
/// The result has no name.
proto::ValueInfoProto declarationOf(const Value& value, std::string_view key);

/// The data moves into the constant, which keeps the rest.
Value takeConstant(proto::TensorProto& tensor);
/// The constant is dense, and `room` is how many bytes such ones may still take.
Value takeConstant(const proto::SparseTensorProto& tensor, std::size_t& room);
/// The node must be a Constant.
Value takeConstant(proto::NodeProto& node, std::size_t& room);

// These three have the name that their rest has. The second is empty unless the constant is still the sparse one that
// it was.
proto::TensorProto tensorMessageOf(const Value& constant);
std::optional<proto::SparseTensorProto> sparseTensorOf(const Value& constant);
proto::NodeProto constantNodeOf(const Value& constant);

} // namespace gs::onnx
