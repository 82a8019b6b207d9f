#include "core/formats/onnx/functions.h"

#include "core/base/words.h"

#include <algorithm>
#include <set>

namespace gs::onnx {
namespace {

// These fields came with the IR versions 9 and 10.
constexpr int defaultsOfFunction = 11;
constexpr int overloadOfFunction = 13;
constexpr int overloadOfNode = 8;

std::string overloadOf(const google::protobuf::Message& message, int field) {
    const std::vector<std::string_view> given = newerFieldsOf(message, field);
    return given.empty() ? "" : std::string(given.back());
}

/// Arguments are what a call gives to a function's body.
struct Arguments {
    std::map<std::string, proto::AttributeProto> attributes;
    std::set<std::string> omittedInputs;
    std::size_t& room;

    void charge(const google::protobuf::Message& copied) const {
        const std::size_t size = copied.SpaceUsedLong();
        if (size > room)
            fail("the calls of its functions are past the limit of {} MiB", limits::structureBytes / limits::mebibyte);
        room -= size;
    }

    void fillIn(proto::GraphProto& graph) const {
        for (proto::NodeProto& node : *graph.mutable_node()) {
            for (std::string& input : *node.mutable_input())
                if (omittedInputs.contains(input))
                    input.clear();
            google::protobuf::RepeatedPtrField<proto::AttributeProto> own;
            own.Swap(node.mutable_attribute());
            for (proto::AttributeProto& attribute : own)
                fillIn(std::move(attribute), node);
        }
    }

    /// An attribute that refers to one that the call lacks is left out.
    void fillIn(proto::AttributeProto attribute, proto::NodeProto& node) const {
        if (attribute.has_g())
            fillIn(*attribute.mutable_g());
        if (attribute.ref_attr_name().empty()) {
            *node.add_attribute() = std::move(attribute);
        } else if (const auto given = attributes.find(attribute.ref_attr_name()); given != attributes.end()) {
            charge(given->second);
            proto::AttributeProto& copy = *node.add_attribute() = given->second;
            copy.set_name(attribute.name());
        }
    }
};

} // namespace

Opsets opsetsIn(const google::protobuf::RepeatedPtrField<proto::OperatorSetIdProto>& imports) {
    Opsets opsets;
    for (const proto::OperatorSetIdProto& entry : imports)
        opsets[domainNamed(entry.domain())] =
            static_cast<std::int32_t>(std::clamp<std::int64_t>(entry.version(), 0, INT32_MAX));
    return opsets;
}

Functions::Functions(const proto::ModelProto& model) {
    for (const proto::FunctionProto& function : model.functions())
        _byName[{domainNamed(function.domain()), function.name(), overloadOf(function, overloadOfFunction)}] =
            &function;
}

const proto::FunctionProto* Functions::calledBy(const proto::NodeProto& node) const {
    const auto found = _byName.find({domainNamed(node.domain()), node.op_type(), overloadOf(node, overloadOfNode)});
    return found == _byName.end() ? nullptr : found->second;
}

proto::GraphProto Functions::instantiate(const proto::FunctionProto& function, const proto::NodeProto& call) {
    if (call.input_size() > function.input_size() || call.output_size() > function.output_size())
        fail("it has more operands or results than its function");
    Arguments arguments{.room = _room};
    arguments.charge(function);
    for (const std::string_view bytes : newerFieldsOf(function, defaultsOfFunction)) {
        proto::AttributeProto usual;
        if (!usual.ParseFromArray(bytes.data(), static_cast<int>(bytes.size())))
            fail("a default of its function is damaged");
        arguments.attributes[usual.name()] = usual;
    }
    for (const proto::AttributeProto& given : call.attribute())
        arguments.attributes[given.name()] = given;

    proto::GraphProto graph;
    graph.set_name(function.name());
    for (int index = 0; index < function.input_size(); ++index) {
        if (index < call.input_size() && !call.input(index).empty())
            graph.add_input()->set_name(function.input(index));
        else
            arguments.omittedInputs.insert(function.input(index));
    }
    for (int index = 0; index < call.output_size(); ++index)
        graph.add_output()->set_name(function.output(index));
    *graph.mutable_node() = function.node();
    arguments.fillIn(graph);
    return graph;
}

} // namespace gs::onnx
