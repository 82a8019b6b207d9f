#pragma once

#include "core/base/limits.h"
#include "core/formats/onnx/messages.h"

#include <map>

namespace gs::onnx {

/// Opsets give the version of each domain that a model or a function uses.
using Opsets = std::map<std::string, std::int32_t>;
Opsets opsetsIn(const google::protobuf::RepeatedPtrField<proto::OperatorSetIdProto>& imports);

/// Functions are those that a file defines. A function may take attributes and have any types, so each call of one gets
/// a graph of its own.
class Functions {
public:
    explicit Functions(const proto::ModelProto& model);

    /// The result is null unless the node calls one.
    const proto::FunctionProto* calledBy(const proto::NodeProto& node) const;
    /// The graph has the call's attributes filled in. It has an input for each operand that the call gives.
    proto::GraphProto instantiate(const proto::FunctionProto& function, const proto::NodeProto& call);

private:
    /// Functions go by their domain, their name and their overload.
    std::map<std::array<std::string, 3>, const proto::FunctionProto*> _byName;
    std::size_t _room = limits::structureBytes;
};

} // namespace gs::onnx
